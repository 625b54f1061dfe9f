-- Moves the player out of a rock.
function push_out(player, rock)
  local dx = rock.x - player.x
  local dy = rock.y - player.y
  local dist = math.sqrt(dx * dx + dy * dy)
  local depth = player.r + rock.r - dist
  if depth <= 0 then return false end
  if dist == 0 then dx, dist = 1, 1 end
  player.x = player.x + dx / dist * depth
  player.y = player.y + dy / dist * depth
  return true
end
