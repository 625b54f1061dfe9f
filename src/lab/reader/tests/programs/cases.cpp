#include <algorithm>
#include <cmath>
#include <cstdio>

#define PAIR float x1, float y1, float r1, float x2, float y2, float r2

struct Vec {
    float x = 0, y = 0;
    Vec(float x, float y) : x(x), y(y) {}
    Vec operator-(const Vec& o) const { return {x - o.x, y - o.y}; }
    Vec operator-() const { return Vec(-x, -y); }
    Vec& operator+=(const Vec& o) { x += o.x; y += 2 * o.y; return *this; }
    float length() const { return std::sqrt(x * x + y * y); }
};
Vec operator*(float k, Vec v) { return {k * v.x, k * v.y}; }
template <typename T> T twice(T v) { return v + v; }
static float scaled(float v) { return v * 0.7f; }
static double scaled(double v) { return v * 0.9; }
static void order(float& a, float& b) { if (a > b) std::swap(a, b); }

double case_overloads(PAIR) { return std::sqrt(std::abs(x1 - x2)) + std::pow(y1 - y2, 2) - std::pow(r1, 2.0f) * r2; }
double case_global_root(PAIR) { return sqrt((x1 - x2) * (x1 - x2) + (y1 - y2) * (y1 - y2)) - r1 - r2; }
double case_bare_abs(PAIR) { return abs(x1 - x2) + std::abs(y1 - y2) - r1 - r2; }
double case_operators(PAIR) { Vec a(x1, y1), b{x2, y2}; a += b; return (0.3 * a - -b).length() - twice(r1) - r2; }
double case_own_overloads(PAIR) { return scaled(x1 - x2) + scaled(static_cast<double>(y1) - y2) - r1 * r2; }
double case_references(PAIR) {
    order(x1, x2);
    auto& far = y2;
    auto near = [&](float v) { return std::clamp(v, x1, x2); };
    far -= r1;
    auto sum = near(y1) + std::min({y1, y2, r2});
    sum += 0.3;
    return sum;
}

double case_narrow_integers(PAIR) {
    short dx = (int)(x1 - x2) * 900;
    unsigned char dy = (int)(y1 - y2) * 7;
    signed char sum = dx + dy;
    unsigned gap = dx - 5;
    return sum + dx / 3 + dy + gap / 7 + (gap > -9) + (unsigned short)-dx + r1 - r2;
}

int main() {
    float x1, y1, r1, x2, y2, r2;
    while (std::scanf("%f %f %f %f %f %f", &x1, &y1, &r1, &x2, &y2, &r2) == 6) {
        std::printf("%.17g\n", CASE(x1, y1, r1, x2, y2, r2));
    }
}
