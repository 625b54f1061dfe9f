#include <math.h>
#include <stdio.h>

#define PAIR float x1, float y1, float r1, float x2, float y2, float r2
#define SQUARE(v) v * v
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
typedef struct { float x, y; } Vec;

static float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
static void halve(float *value) { *value /= 2; }
static Vec shifted(Vec v, float by) { v.x += by; return v; }

double case_single(PAIR) { float dx = x1 - x2, dy = y1 - y2; return sqrtf(dx*dx + dy*dy) - (r1 + r2); }
double case_double_root(PAIR) { float dx = x1 - x2, dy = y1 - y2; return sqrt(dx*dx + dy*dy) - (r1 + r2); }
double case_literals(PAIR) { return (x1 - x2) * 0.3 + (y1 - y2) * 0.3f - r1 / 3 + r2 * (1 / 2); }
double case_narrowed(PAIR) { float d = pow(x1 - x2, 2) + pow(y1 - y2, 2); d -= 0.7; return d - (double)r1 * r2; }
double case_integers(PAIR) { int dx = x1 - x2, dy = (int)y1 - y2; return dx * dx / 7 - dy % 5 + (dx > dy) + (dx >> 1) - r1 * r2; }
double case_macro(PAIR) { return SQUARE(x1 - x2) + LEAST(y1, y2) - SQUARE(r1 + r2); }
double case_cross(PAIR) { return x1 * y2 - y1 * x2 - (r1 - r2 * r2); }
double case_hypot(PAIR) { return hypotf(x1 - x2, y1 - y2) - fmaxf(r1, r2) + fabs(r1 - r2) + roundf(x1) - ceilf(y2); }
double case_structs(PAIR) {
    Vec a = { x1 - x2, y1 - y2 }, b = shifted(a, r1);
    float r = r2;
    if (a.x > 0) halve(&r);
    return dot(a, b) - r;
}
double case_jumps(PAIR) {
    float all[4] = { x1, y1, x2, y2 }, sum = 0;
    for (int i = 0; i < 4; i++) {
        if (all[i] < -5) continue;
        if (sum > 10 * r1) break;
        else if (all[i] > 25) return sum - r2;
        sum += all[i];
    }
    return sum;
}

int main(void) {
    float x1, y1, r1, x2, y2, r2;
    while (scanf("%f %f %f %f %f %f", &x1, &y1, &r1, &x2, &y2, &r2) == 6) {
        printf("%.17g\n", CASE(x1, y1, r1, x2, y2, r2));
    }
}
