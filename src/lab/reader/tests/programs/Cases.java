public class Cases {
    static double caseMixed(float x1, float y1, float r1, float x2, float y2, float r2) {
        float dx = Math.abs(x1 - x2), dy = Math.max(y1, y2);
        float d = (float) Math.sqrt(dx * dx + dy * dy);
        d += 0.3;
        return d - Math.pow(r1 + r2, 2) * 0.7f;
    }

    static double caseOverflow(float x1, float y1, float r1, float x2, float y2, float r2) {
        int dx = (int) (x1 - x2) * 5000, dy = Math.round(y1 - y2);
        long wide = (long) dx * dx;
        return dx * dx + dy / 4 + wide % 1000 + r1 * dy - r2 + Math.round(x1) / 2;
    }

    public static void main(String[] arguments) {
        var in = new java.util.Scanner(System.in).useLocale(java.util.Locale.ROOT);
        while (in.hasNext()) {
            float x1 = in.nextFloat(), y1 = in.nextFloat(), r1 = in.nextFloat();
            float x2 = in.nextFloat(), y2 = in.nextFloat(), r2 = in.nextFloat();
            System.out.println(CASE(x1, y1, r1, x2, y2, r2));
        }
    }
}
