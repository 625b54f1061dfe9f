struct Box { float x, y, w, h; };

// Standing on a tile is not being stuck in it.
bool stuck(const Box& player, const Box& tile) {
    return player.x < tile.x + tile.w
        && tile.x < player.x + player.w
        && player.y < tile.y + tile.h
        && tile.y < player.y + player.h;
}
