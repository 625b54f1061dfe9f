using System;

struct Vec
{
    public float X, Y;
    public Vec(float x, float y) { X = x; Y = y; }
    public float Square => X * X + Y * Y;
    public static Vec operator -(Vec a, Vec b) => new Vec(a.X - b.X, a.Y - b.Y);
}

static class Cases
{
    static void Split(float value, out float whole, ref float rest) { whole = (int)value; rest += value - whole; }

    static double CaseStructs(float x1, float y1, float r1, float x2, float y2, float r2)
    {
        var a = new Vec(x1, y1) - new Vec { X = x2, Y = y2 };
        var b = a;
        b.X *= 0.3f;
        return MathF.Sqrt(a.Square) + Math.Sqrt(b.Square) - Math.Max(r1, r2) * 0.7f;
    }

    static double CaseOut(float x1, float y1, float r1, float x2, float y2, float r2)
    {
        Split(x1 - x2, out float whole, ref r1);
        return whole / 3 + r1 + Math.Abs(y1 - y2) * r2 + Math.Round(y1) + Math.Sign(x1) / 2;
    }

    static void Main()
    {
        var culture = System.Globalization.CultureInfo.InvariantCulture;
        for (string line; (line = Console.ReadLine()) != null;)
        {
            var all = Array.ConvertAll(line.Split(' '), word => (float)double.Parse(word, culture));
            float x1 = all[0], y1 = all[1], r1 = all[2], x2 = all[3], y2 = all[4], r2 = all[5];
            Console.WriteLine(CASE(x1, y1, r1, x2, y2, r2).ToString("G17", culture));
        }
    }
}
