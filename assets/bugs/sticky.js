function separate(a, b) {
  const dx = b.x - a.x, dy = b.y - a.y;
  const dist = Math.sqrt(dx * dx + dy * dy);
  const depth = a.r + b.r - dist;
  if (depth <= 0) return false;
  const nx = dist ? dx / dist : 1;
  const ny = dist ? dy / dist : 0;
  a.x -= nx * depth / 2;
  a.y -= ny * depth / 2;
  b.x += nx * depth / 2;
  b.y += ny * depth / 2;
  return true;
}
