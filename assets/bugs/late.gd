# When in this frame the shot hits, or -1.
func time_of_impact(shot, target):
    var to = shot.position - target.position
    var reach = shot.radius + target.radius
    var a = shot.velocity.dot(shot.velocity)
    var b = to.dot(shot.velocity)
    var c = to.dot(to) - reach * reach
    if c <= 0.0:
        return 0.0
    var disc = b * b - a * c
    if b >= 0.0 or disc < 0.0:
        return -1.0
    var t = (-b + sqrt(disc)) / a
    return t if t <= 1.0 else -1.0
