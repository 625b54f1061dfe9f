import java.awt.Rectangle;

public class Awt {
CASES

    public static void main(String[] arguments) {
        var in = new java.util.Scanner(System.in).useLocale(java.util.Locale.ROOT);
        while (in.hasNext()) {
            float x1 = in.nextFloat(), y1 = in.nextFloat(), r1 = in.nextFloat();
            float x2 = in.nextFloat(), y2 = in.nextFloat(), r2 = in.nextFloat();
            System.out.println(CASE(x1, y1, r1, x2, y2, r2));
        }
    }
}
