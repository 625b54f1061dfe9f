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

func show(number):
    print("nan" if is_nan(number) else "%.40f" % number)
