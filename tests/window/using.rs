//! What a user does with the pointer and the keys. These run on X11, and again under Wine.

use std::fs;
use std::process::Stdio;

use tangency::DVec2;
use tangency::sim::{Body, Kind};

use crate::desktop::{Desktop, Running, SCENE, wait_for};
use crate::neighbour::Neighbour;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn dragging_undoing_and_spawning_reach_the_file() {
    let desktop = Desktop::new();
    let mut window = desktop.open("");
    let at = |x, y| window.point(x, y);

    desktop.act(&[&at(510, 385), "mousedown 1", &at(580, 340), &at(650, 285), "mouseup 1"]);
    desktop.expect_title(&window, "scene.toml (edited)");
    desktop.save_expecting("the ball up and to the right", |bodies| {
        bodies[0].position().cmpgt(DVec2::splat(2.0)).all()
    });
    let text = fs::read_to_string(desktop.file("scene.toml")).unwrap();
    assert!(text.starts_with("# Typed by hand.") && text.contains("# large enough"), "{text}");

    desktop.act(&["key ctrl+z"]);
    desktop.save_expecting("the ball back", |bodies| bodies[0].position() == DVec2::ZERO);

    desktop.act(&["key r", &at(250, 600), "click 1"]);
    desktop.save_expecting("a new rectangle", |bodies| {
        matches!(bodies, [_, new] if new.shape().size().is_some() && new.position().max_element() < 0.0)
    });

    desktop.act(&["key ctrl+a", "key ctrl+c", "key ctrl+v"]);
    desktop.save_expecting("two copies through the clipboard", |bodies| bodies.len() == 4);

    // The window is idle and has no unsaved edits, so it takes up the new text by itself.
    desktop.expect_title(&window, "scene.toml –");
    desktop.act(&["sleep 1"]);
    fs::write(desktop.file("scene.toml"), SCENE.replace("radius = 3", "radius = 1")).unwrap();
    desktop.act(&["sleep 2", "key w", &at(200, 150), "mousedown 1", &at(400, 200), "mouseup 1"]);
    desktop.save_expecting("a ramp in the reloaded scene", |bodies| {
        matches!(bodies, [ball, ramp] if ball.shape().radius() == Some(1.0) && ramp.kind() == Kind::Fixed)
    });

    desktop.act(&["key ctrl+q"]);
    wait_for("the window close", || window.process.0.try_wait().unwrap().is_some());
    assert!(window.process.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_drag_goes_on_outside_the_window_and_ends_where_it_is_let_go() {
    let desktop = Desktop::of_size("1600x1100");
    let window = desktop.open("");
    let at = |x, y| window.point(x, y);
    // A pixel is about 0.03 of the scene's units.
    let is_near = |bodies: &[Body], pixels: f64| {
        let moved = bodies[0].position();
        (0.024..0.036).contains(&(moved.x / pixels))
            && moved.y.abs() < 0.5
            && bodies[0].velocity() == DVec2::ZERO
    };

    desktop.act(&[&at(510, 385), "mousedown 1", &at(900, 385), &at(1380, 385), &at(900, 385)]);
    desktop.act(&[&at(610, 385), "mouseup 1"]);
    desktop.save_expecting("the ball where the drag came back to", |bodies| is_near(bodies, 100.0));

    desktop.act(&[&at(610, 385), "mousedown 1", &at(900, 385), &at(1380, 385), "mouseup 1"]);
    desktop.act(&[&at(700, 300), &at(300, 200)]);
    desktop.save_expecting("the ball left outside", |bodies| is_near(bodies, 870.0));
}

/// X11's codes of the keys that a US keyboard marks so.
const Q: u8 = 24;
const W: u8 = 25;
const R: u8 = 27;
const Y: u8 = 29;
const A: u8 = 38;
const S: u8 = 39;
const Z: u8 = 52;
const C: u8 = 54;
const V: u8 = 55;
const ONE: u8 = 10;
const TWO: u8 = 11;
const CTRL: u8 = 37;
const SHIFT: u8 = 50;
const RIGHT_ALT: u8 = 108;

/// Uses the shortcuts under a layout, in which these keys stand for A and Z. Then it types the name
/// of a file, with keys that should spell `name`.
fn use_the_keyboard(layout: &str, [a, z]: [u8; 2], keys: &[&str], name: &str) {
    let mut desktop = Desktop::new();
    desktop.set_layout(layout);
    let window = desktop.open("");
    let ctrl = |key: u8| format!("key {CTRL}+{key}");
    let expect = |what: &str, count: usize| {
        desktop.expect_after(&ctrl(S), what, |bodies| bodies.len() == count)
    };

    desktop.act(&[&format!("key {R}"), &window.point(250, 600), "click 1"]);
    expect("a new rectangle", 2);
    desktop.act(&[&ctrl(a), &ctrl(C), &ctrl(V)]);
    expect("copies of both bodies", 4);
    desktop.act(&[&ctrl(z)]);
    expect("the copies undone", 2);

    desktop.act(&[&ctrl(TWO)]);
    desktop.expect_title(&window, "Untitled case");
    desktop.act(&[&ctrl(ONE)]);
    desktop.expect_title(&window, "scene.toml");

    // The dialog takes a few frames to open, and only a picture would show that it has.
    desktop.act(&[&format!("key {CTRL}+{SHIFT}+{S}"), "sleep 3"]);
    desktop.act(keys);
    desktop.act(&["key Return"]);
    desktop.expect_title(&window, &format!("{name}.toml"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_us_keyboard_works() {
    use_the_keyboard("us", [A, Z], &["key 50+24 50+11 29"], "Q@y");
}

/// AltGr with Q types @.
#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_german_keyboard_works() {
    use_the_keyboard(
        "de",
        [A, Y],
        &["key 29 47 20", "sleep 1", "keydown 108", "key 24", "sleep 2", "keyup 108"],
        "zöß@",
    );
}

/// The circumflex is a dead key.
#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_french_keyboard_works() {
    use_the_keyboard("fr", [Q, W], &["key 24 11", "key 34", "key 31", "key 50+10"], "aéî1");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_russian_keyboard_works() {
    use_the_keyboard("ru", [A, Z], &["key 50+31 41 43"], "Шар");
}

/// Windows sends AltGr as these two keys.
#[test]
#[ignore = "needs Xvfb and xdotool"]
fn q_with_the_left_ctrl_and_the_right_alt_does_not_quit() {
    let desktop = Desktop::new();
    let window = desktop.open("");
    desktop.act(&[&format!("key {CTRL}+{RIGHT_ALT}+{Q}"), "key ctrl+2"]);
    desktop.expect_title(&window, "Untitled case");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_fits_a_small_screen() {
    let desktop = Desktop::of_size("1366x768");
    let window = desktop.open("");
    wait_for("the whole window on the screen", || {
        let [_, top, width, height] = desktop.geometry(&window);
        width >= 1280 && height > 700 && top >= 0 && top + height <= 768
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn other_programs_get_what_is_copied_and_give_what_is_pasted() {
    let desktop = Desktop::new();
    let _window = desktop.open("");
    desktop.act(&["key ctrl+a", "key ctrl+c"]);
    let clipboard = |kind| desktop.output("xclip", &format!("-selection clipboard -o -t {kind}"));
    wait_for("text on offer", || clipboard("TARGETS").contains("UTF8_STRING"));
    assert!(clipboard("UTF8_STRING").contains("radius = 3"));

    let theirs = "[[body]]\nname = 'Größe 圆'\nshape = 'circle'\nradius = 1\nposition = [6, 6]\n";
    fs::write(desktop.file("theirs.txt"), theirs).unwrap();
    let _owner = Running(
        desktop
            .command("xclip", "-quiet -selection clipboard theirs.txt")
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    wait_for("the other program's text", || clipboard("UTF8_STRING").contains("圆"));
    desktop.act(&["sleep 2", "key ctrl+v"]);
    desktop.save_expecting(
        "its body",
        |bodies| matches!(bodies, [_, new] if new.name() == Some("Größe 圆")),
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dropped_file_opens_and_a_dropped_folder_does_no_harm() {
    let desktop = Desktop::new();
    let window = desktop.open("");
    let manager = Neighbour::of(&desktop, &window);
    fs::write(desktop.file("Größe 1.toml"), SCENE).unwrap();
    let folder = format!("file://{}", desktop.file("").display());
    manager.drop_file(&folder);
    manager.drop_file(&format!("{folder}Gr%C3%B6%C3%9Fe%201.toml"));
    desktop.expect_title(&window, "Größe 1.toml");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn hover_ends_when_the_pointer_leaves() {
    let desktop = Desktop::new();
    let window = desktop.open("");
    let watcher = Neighbour::of(&desktop, &window);
    let mut plain = Vec::new();
    wait_for("the picture settle", || {
        desktop.act(&["sleep 1"]);
        std::mem::replace(&mut plain, watcher.ball()) == plain
    });
    desktop.act(&[&window.point(510, 385)]);
    wait_for("the ball light up", || watcher.ball() != plain);
    desktop.act(&[&window.point(1380, 385)]);
    wait_for("the ball as it was", || watcher.ball() == plain);
}
