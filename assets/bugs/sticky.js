function separate(a, b) {
  const dx = b.x - a.x, dy = b.y - a.y;
  const dist = Math.sqrt(dx * dx + dy * dy);
  const depth = a.r + b.r - dist;
  if (depth <= 0) return false;
  a.x -= dx / dist * depth / 2;
  a.y -= dy / dist * depth / 2;
  b.x += dx / dist * depth / 2;
  b.y += dy / dist * depth / 2;
  return true;
}
