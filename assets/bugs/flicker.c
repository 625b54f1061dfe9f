typedef struct { float x, y, radius; } Ball;

bool balls_touch(const Ball *a, const Ball *b)
{
    float dx = b->x - a->x, dy = b->y - a->y;
    float dist = sqrtf(dx*dx + dy*dy);
    float gap = dist - (a->radius + b->radius);
    return fabsf(gap) < 1e-4f;
}
