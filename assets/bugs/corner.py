def hits_brick(ball, brick):
    across = abs(ball.x - brick.centerx)
    down = abs(ball.y - brick.centery)
    if across > brick.width / 2 + ball.radius:
        return False
    if down > brick.height / 2 + ball.radius:
        return False
    return True
