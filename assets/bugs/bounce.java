static void bounce(Ball a, Ball b) {
    double dx = b.x - a.x, dy = b.y - a.y;
    double dist = Math.hypot(dx, dy);
    if (dist == 0 || dist > a.r + b.r) return;
    double nx = dx / dist, ny = dy / dist;
    double ux = a.vx - b.vx, uy = a.vy - b.vy;
    double closing = ux * nx + uy * ny;
    if (closing <= 0) return;
    double kick = 2 * closing;
    a.vx -= kick * nx;  a.vy -= kick * ny;
    b.vx += kick * nx;  b.vy += kick * ny;
}
