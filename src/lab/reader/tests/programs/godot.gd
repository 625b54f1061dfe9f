extends SceneTree

CASES

# Godot reads decimals loosely, so each is rounded to the 32 bits that it was written from.
func _init():
    var file = File.new()
    file.open("pairs", File.READ)
    for line in file.get_as_text().split("\n", false):
        var n = PoolRealArray(line.split_floats(" "))
        show(CASE(n[0], n[1], n[2], n[3], n[4], n[5]))
    quit()

# It prints decimals loosely too, so a number goes out as its bits.
func show(number):
    var bytes = StreamPeerBuffer.new()
    bytes.put_double(number)
    bytes.seek(0)
    print("bits ", bytes.get_64())
