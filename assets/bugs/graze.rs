fn will_hit(shot: &Shot, target: &Target) -> bool {
    let to = shot.pos - target.pos;
    let reach = shot.radius + target.radius;
    let a = shot.vel.dot(shot.vel);
    let b = to.dot(shot.vel);
    let c = to.dot(to) - reach * reach;
    if c <= 0.0 {
        return true;
    }
    let disc = b * b - a * c;
    if disc < 0.0 {
        return false;
    }
    let t = (-b - disc.sqrt()) / a;
    t >= 0.0 && t <= 1.0
}
