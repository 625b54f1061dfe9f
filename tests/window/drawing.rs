//! What the graphics card draws.

use std::fs;

use crate::desktop::{Desktop, SCENE};

#[test]
#[ignore = "needs Xvfb"]
fn a_shot_shows_the_scene_at_its_time() {
    let desktop = Desktop::new();
    let shot = |time: &str| {
        let line = format!("shot welcome --time {time} --size 900x600 --output shot.png");
        assert!(desktop.tangency(&line).status().unwrap().success());
        desktop.picture("shot.png")
    };
    let (first, again, later) = (shot("0"), shot("0"), shot("2"));
    assert_eq!(first.0, [900, 600]);
    assert!(first == again, "the same moment gives the same picture");
    let changed = first.1.iter().zip(&later.1).filter(|(a, b)| a != b).count();
    assert!(changed > first.1.len() / 100, "only {changed} bytes changed as the bodies moved");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_polygon_is_drawn_as_the_rectangle_with_the_same_corners_is() {
    let desktop = Desktop::new();
    let shot = |shape: &str| {
        let body = format!("shape = {shape}\nangle = 25");
        let scene = SCENE.replace("shape = \"circle\"\nradius = 3", &body);
        fs::write(desktop.file("scene.toml"), scene).unwrap();
        assert!(desktop.tangency("shot scene.toml --output shot.png").status().unwrap().success());
        desktop.picture("shot.png").1
    };
    let rect = shot("'rect'\nsize = [12, 6]");
    let differing =
        |other: Vec<u8>| rect.iter().zip(other).filter(|(a, b)| a.abs_diff(*b) > 24).count();
    assert!(differing(shot("'polygon'\nvertices = [[6, 3], [-6, 3], [-6, -3], [6, -3]]")) < 50);
    assert!(differing(shot("'polygon'\nvertices = [[6, 3], [-6, 3], [-6, -3]]")) > 10_000);
}

#[test]
#[ignore = "needs Xvfb"]
fn opengl_2_draws_the_same_picture_without_instancing() {
    let desktop = Desktop::new();
    let shot = |scene: &str, version: &str| {
        let mut command = desktop.tangency(&format!("shot {scene} --time 1 --output shot.png"));
        assert!(command.env("MESA_GL_VERSION_OVERRIDE", version).status().unwrap().success());
        desktop.picture("shot.png")
    };
    for scene in ["welcome", "pinball", "gas-1k"] {
        assert!(shot(scene, "2.1") == shot(scene, "3.3"), "{scene}");
    }
}
