#define GLM_ENABLE_EXPERIMENTAL
#include <cstdio>
#include <glm/glm.hpp>
#include <glm/gtx/compatibility.hpp>
#include <glm/gtx/norm.hpp>

CASES

int main() {
    float x1, y1, r1, x2, y2, r2;
    while (std::scanf("%f %f %f %f %f %f", &x1, &y1, &r1, &x2, &y2, &r2) == 6) {
        std::printf("%.17g\n", CASE(x1, y1, r1, x2, y2, r2));
    }
}
