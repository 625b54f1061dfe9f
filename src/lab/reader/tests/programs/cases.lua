local function offset(x1, y1, x2, y2) return x2 - x1, y2 - y1 end

function case_results(x1, y1, r1, x2, y2, r2)
  local dx, dy = offset(x1, y1, x2, y2)
  return math.sqrt(dx^2 + dy^2) - (r1 > r2 and r1 or r2) % 0.7
end

function case_tables(x1, y1, r1, x2, y2, r2)
  local all, sum = { x1, y1, x2, y2 }, 0
  for i = 1, #all do
    if all[i] < -5 then break end
    sum = sum + math.min(all[i], r1) / i
  end
  return sum - -r2^2
end

for line in io.lines() do
  local x1, y1, r1, x2, y2, r2 = line:match(string.rep("(%S+) ?", 6))
  print(string.format("%.17g", CASE(x1 + 0.0, y1 + 0.0, r1 + 0.0, x2 + 0.0, y2 + 0.0, r2 + 0.0)))
end
