const float Skin = 0.0001f;

public static bool OnWall(
    Vector2 arenaCenter, float arenaRadius,
    Vector2 ballPos, float ballRadius)
{
    float limit = arenaRadius - ballRadius;
    float away = (ballPos - arenaCenter).magnitude;
    return Mathf.Abs(away - limit) < Skin;
}
