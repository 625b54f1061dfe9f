use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;
use crate::lab::input::table::tests::options;
use crate::lab::input::table::{Options, classify};
use crate::text::mangled;

fn frames(log: &str) -> Result<Vec<Frame>, LogError> {
    let mut frames = Vec::new();
    read(log, &[], &mut |frame| {
        frames.push(frame);
        Ok(())
    })?;
    Ok(frames)
}

fn table(log: &str) -> Result<String, String> {
    let (options, mut output) = (Options { log: Some(Vec::new()), ..options() }, Vec::new());
    classify(log, &options, &mut output).map_err(|fault| format!("{fault:?}"))?;
    Ok(String::from_utf8(output).unwrap())
}

/// The numbers of each row's shapes, as `classify` is given them.
fn numbers(log: &str) -> Result<Vec<Vec<f64>>, String> {
    let table = table(log)?;
    let mut lines = table.lines();
    let names = lines.next().unwrap().split(',');
    let count = names.take_while(|name| name.ends_with(['1', '2'])).count();
    let row = |line: &str| {
        let cells = line.split(',').take(count).flat_map(str::split_whitespace);
        cells.map(|cell| cell.parse::<Typed>().unwrap().value()).collect()
    };
    Ok(lines.map(row).collect())
}

#[track_caller]
fn assert_all_read(logs: &[&str], wanted: &[f64]) {
    let read = logs.iter().map(|log| (log, numbers(log)));
    let wrong: Vec<_> = read.filter(|(_, got)| *got != Ok(vec![wanted.to_vec()])).collect();
    assert!(
        wrong.is_empty(),
        "{}",
        wrong.iter().fold(String::new(), |all, it| format!("{all}\n{it:?}"))
    );
}

const CIRCLES: &[&str] = &[
    // printf and its like
    "1, -2, 1.5, 4, 5, 0.25",
    "1 -2 1.5f 4 5 0x1p-2",
    "frame 812: 1 -2 1.5 4 5 0.25",
    "frame 812 1 -2 1.5 4 5 0.25 true",
    "player: 1, -2, 1.5 enemy: 4, 5, 0.25",
    "1;-2;1,5;4;5;0,25",
    "1,-2,1.5,4,5,0.25,separate,,5.8",
    "(1, -2, 1.5, 4, 5, 0.25)",
    "2026-01-05 12:03:44.120 [WARN] frame 812 (16ms): a=(1, -2) r=1.5 b=(4, 5) r=.25 dist=7.6",
    "2026-01-05 12:03:44,120 DEBUG:root:a=(1,-2) ra=1.5 b=(4,5) rb=0.25",
    "x2=4 y2=5 r2=0.25 x1=1 y1=-2 r1=1.5",
    "x0=1 y0=-2 x1=4 y1=5 r1=0.25 r0=1.5",
    "ball x=1 y=-2 r=1.5px | bumper x=4 y=5 r=0.25px",
    "p1=1,-2 p2=4,5 radii=1.5,0.25",
    "c1.x=1 c1.y=-2 c2.x=4 c2.y=5 c2.r=0.25 c1.r=1.5",
    "r=1.5 at (1, -2); r=0.25 at (4, 5)",
    "player=(1, -2) enemy=(4, 5) r2=0.25 r1=1.5",
    "balls[7].pos=(1, -2) balls[2].pos=(4, 5) balls[2].radius=0.25 balls[7].radius=1.5",
    "a->pos.x=1 a->pos.y=-2 a->vel.x=9 a->vel.y=9 a->r=1.5 b->pos.x=4 b->pos.y=5 b->r=0.25",
    "a=(1, -2) r=1.5 b=(4, 5) r=0.25 contact point (3, 3) normal=(0, 1) radiusSum=1.75",
    "a=(1, -2) diameter=3 b=(4, 5) diameter=0.5",
    "miss: circle(1, -2, 1.5) vs circle(4, 5, 25e-2).",
    "ballA.posX: 1 ballA.posY: -2 ballA.radius: 1.5 ballB.posX: 4 ballB.posY: 5 ballB.radius: 0.25",
    "float ax = 1.f, ay = -2.f;\nfloat ra = 1.5f;\nfloat bx = 4.f, by = 5.f, rb = .25f;",
    r#"{"a": {"x": 1, "y": -2, "r": 1.5, "vel": [9, 9]}, "b": {"x": 4, "y": 5, "r": 0.25}}"#,
    "{ x: 1, y: -2, r: 1.5, color: { r: 255, g: 0, b: 0 } } { x: 4, y: 5, r: 0.25 }",
    "Ball(pos=<Vector2(1, -2)>, radius=1.5) Ball(pos=<Vector2(4, 5)>, radius=0.25)",
    "px=1 py=-2 pr=1.5 ex=4 ey=5 er=0.25",
    "812 1 -2 1.5 4 5 0.25\n# read: count-first",
    "1 -2 1.5 4 5 0.25 1\n# read: verdict-last",
    "812 1 -2 1.5 4 5 0.25 0\n# read: count-first",
    "a=array([1., -2.]) ra=np.float32(1.5) b=array([4., 5.], dtype=float32) rb=np.float64(0.25)",
    "LogTemp: Warning: A: X=1.000 Y=-2.000 Z=0.000 R=1.5 B: X=4.000 Y=5.000 Z=0.000 R=0.25",
    "{'x': np.float64(1.0), 'y': np.int64(-2), 'r': 1.5} {'x': np.float32(4.0), 'y': 5, 'r': 0.25}",
    "(np.float64(1.0), np.float64(-2.0)) 1.5 (np.float64(4.0), np.float64(5.0)) 0.25 np.True_",
    "pos=array([ 1., -2.]) r=1.5 pos=[4. 5.] r=0.25",
    // Vectors with points, beside numbers that follow the locale
    "a=(1.000, -2.000) ra=1,500 b=(4.000, 5.000) rb=0,250\n# read: decimal-comma",
    "a=(1.000, -2.000) ra=1,500 b=(4.000, 5.000) rb=0,250",
    "(1.00, -2.00, 0.00) 1,5 (4.00, 5.00, 0.00) 0,25",
    // libGDX
    "a=(1.0,-2.0) r=1,5 b=(4.0,5.0) r=0,25",
    "ball 1.0,-2.0,1.5 peg 4.0,5.0,0.25",
    // Unity
    "(1.00, -2.00, 0.00) 1.5 (4.00, 5.00, 0.00) 0.25",
    "(1.00, -2.00, -1.00) (4.00, 5.00, -1.00) 1.5 0.25 False\nUnityEngine.Debug:Log (object)\nBall:Update () (at Assets/Ball.cs:42)",
    "posA=(1,00, -2,00, 0,00) radiusA=1,5 posB=(4,00, 5,00, 0,00) radiusB=0,25",
    "(1.00, 7.00, -2.00) 1.5 (4.00, 7.00, 5.00) 0.25\n# read: xz",
    // Godot
    "(1, -2)1.5(4, 5)0.25true",
    "pos:(1.0, -2.0)r:1.5pos:(4.0, 5.0)r:0.25",
    // .NET
    "<1, -2> 1.5 <4, 5> 2.5E-01",
    "<1. -2> 1,5 <4,0. 5> 0,25",
    "{X:1 Y:-2} r=1.5 {X:4 Y:5} r=0.25",
    "{Center:{X:1 Y:-2 Z:0} Radius:1.5} {Center:{X:4 Y:5 Z:0} Radius:0.25}",
    "Circle { X = 1, Y = -2, R = 1,5 } Circle { X = 4, Y = 5, R = 0,25 }",
    // Rust and Bevy
    "Circle { center: Vec2(1.0, -2.0), radius: 1.5 } Circle { center: Vec2(4.0, 5.0), radius: 0.25 }",
    "Ball { radius: 1.5, spawn: Vec2(0.0, 0.0), pos: Point { x: 1.0, y: -2.0 } } Ball { radius: 0.25, spawn: Vec2(0.0, 0.0), pos: Point { x: 4.0, y: 5.0 } }",
    "(Position(Vec2(1.0, -2.0)), Velocity(Vec2(9.0, 9.0)), Radius(1.5)) (Position(Vec2(4.0, 5.0)), Radius(0.25))",
    "\u{1b}[2m2026-01-05T12:03:44.123456Z\u{1b}[0m \u{1b}[32m INFO\u{1b}[0m game::physics: BoundingCircle { center: Vec2(1.0, -2.0), circle: Circle { radius: 1.5 } } BoundingCircle { center: Vec2(4.0, 5.0), circle: Circle { radius: 0.25 } }",
    "4v1 Transform { translation: Vec3(1.0, -2.0, 0.0), rotation: Quat(0.0, 0.0, 0.0, 1.0), scale: Vec3(1.0, 1.0, 1.0) } r=1.5 Transform { translation: Vec3(4.0, 5.0, 0.0), rotation: Quat(0.0, 0.0, 0.6, 0.8), scale: Vec3(1.0, 1.0, 1.0) } r=0.25",
    "[src/main.rs:9:5] a = Ball {\n    pos: Vec2(\n        1.0,\n        -2.0,\n    ),\n    radius: 1.5,\n}\n[src/main.rs:9:5] b = Ball {\n    pos: Vec2(\n        4.0,\n        5.0,\n    ),\n    radius: 0.25,\n}\n",
    // Tables
    "| x1 | y1 | r1 | x2 | y2 | r2 |\n|---|---|---|---|---|--:|\n| 1 | -2 | 1.5 | 4 | 5 | 0.25 |",
    "id,r2,x1,y1,r1,x2,y2,w2\n\"a, b\",0.25,1,-2,1.5,4,5,\n",
    "\u{feff}Run 3\r\n\r\nframe;Ball X;Ball Y;Ball radius;peg_x;peg_y;peg_r;hit\r\n7;1;-2;1,5;4;5;0,25;TRUE\r\n",
    "posA\tradiusA\tposB\tradiusB\n(1.00, -2.00)\t1.5\t(4.00, 5.00)\t0.25",
];

const BOXES: &[&str] = &[
    "[P: (0, 0), S: (10, 6)] [P: (8, 8), S: (1, 2)]",
    "{X=0,Y=0,Width=10,Height=6} {X=8,Y=8,Width=1,Height=2}",
    "{X:0 Y:0 Width:10 Height:6} {X:8 Y:8 Width:1 Height:2}\n# read: centre",
    "player (x:0.00, y:0.00, width:10.00, height:6.00) tile (x:8.00, y:8.00, width:1.00, height:2.00)",
    "Center: (5.00, 3.00, 0.00), Extents: (5.00, 3.00, 0.10) Center: (8.50, 9.00, 0.00), Extents: (0.50, 1.00, 0.00)",
    "Aabb2d { min: Vec2(0.0, 0.0), max: Vec2(10.0, 6.0) } Aabb2d { min: Vec2(8.0, 8.0), max: Vec2(9.0, 10.0) }",
    "{Min:{X:0 Y:0 Z:0} Max:{X:10 Y:6 Z:0}} {Min:{X:8 Y:8 Z:0} Max:{X:9 Y:10 Z:0}}",
    "Rect { x: 0.0, y: 0.0, w: 10.0, h: 6.0 } Rect { x: 8.0, y: 8.0, w: 1.0, h: 2.0 }",
    "Rect { x: 5.0, y: 3.0, w: 10.0, h: 6.0 } Rect { x: 8.5, y: 9.0, w: 1.0, h: 2.0 }\n# read: centre",
    "java.awt.Rectangle[x=0,y=0,width=10,height=6] java.awt.Rectangle[x=8,y=8,width=1,height=2]",
    "<rect(0, 0, 10, 6)> <rect(8, 8, 1, 2)>",
    "{X=0,0,Y=0,0,Width=10,Height=6,0} {X=8,Y=8,00,Width=1,Height=2}",
    "px=0 py=0 pw=10 ph=6 rx=8 ry=8 rw=1 rh=2\n# read: corner",
    "Rect2(0, 0, 10, 6) Rect2(8, 8, 1, 2)",
    "player=[0.0,0.0,10.0,6.0] tile=[8.0,8.0,1.0,2.0]",
    "[5.0,3.0,10.0,6.0] [8.5,9.0,1.0,2.0]\n# read: centre",
    "rectA: (0, 0), (10, 6) rectB: (8, 8), (1, 2)",
    "(0, 0), (10, 6) (8, 8), (1, 2)\n# read: corner",
    "((0, 0), (10, 6)) ((8, 8), (1, 2))\n# read: corner",
    "(0, 0), (10, 6), (8, 8), (9, 10)\n# read: min-max",
    "RectF(0.0, 0.0, 10.0, 6.0) RectF(8.0, 8.0, 9.0, 10.0)",
    "a: left=0 right=10 top=6 bottom=0, b: left=8 right=9 top=8 bottom=10",
    "a.xmin=0 a.xmax=10 a.ymin=0 a.ymax=6 b.xmin=8 b.xmax=9 b.ymin=8 b.ymax=10",
    "{x: 0, y: 0, width: 10, height: 6, top: 0, right: 10, bottom: 6, left: 0} {left: 8, top: 8, width: 1, height: 2}",
    "pos=(5, 3) half_size=(5, 3) pos=(8.5, 9) half_size=(0.5, 1)",
    "cx=5 cy=3 size=10x6 cx=8.5 cy=9 size=1x2",
    "x1=5 y1=3 w1=10 h1=6 x2=8.5 y2=9 w2=1 h2=2",
    "0 0 10 6 8 8 9 10\n# read: min-max",
    "(0, 0, 10, 6) (8, 8, 1, 2)\n# read: corner",
];

#[test]
fn two_circles_are_found_however_they_were_logged() {
    assert_all_read(CIRCLES, &[1.0, -2.0, 1.5, 4.0, 5.0, 0.25]);
    assert_all_read(&["(1, 2) (4, 5) 3,6"], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let far =
        ["a=(3,120.5, 2.0) r=1.0 b=(3,122.5, 2.0) r=1.0", "x=3,120.5 y=2 r=1 x=3,122.5 y=2 r=1"];
    assert_all_read(&far, &[3120.5, 2.0, 1.0, 3122.5, 2.0, 1.0]);
    assert_all_read(&["a=(3,120.5) r=1, b=(3,122.5) r=1"], &[3.0, 120.5, 1.0, 3.0, 122.5, 1.0]);
}

#[test]
fn a_rectangle_is_placed_as_its_engine_means_it() {
    assert_all_read(BOXES, &[5.0, 3.0, 10.0, 6.0, 8.5, 9.0, 1.0, 2.0]);
}

#[test]
fn other_pairs_of_shapes_are_found() {
    let box_and_ball = [
        "centre=(1,2) size=(3,4) angle=30; ball at (5,6) radius 7",
        "box.center=(1,2) ball=(5,6) r=7 size=(3,4) rotation_deg=30",
        "x1,y1,w1,h1,angle1,x2,y2,r2\n1,2,3,4,30,5,6,7",
    ];
    assert_all_read(&box_and_ball, &[1.0, 2.0, 3.0, 4.0, 30.0, 5.0, 6.0, 7.0]);
    let segment_and_ball = [
        "Segment { a: Vec2(1.0, 2.0), b: Vec2(3.0, 4.0) } Circle { c: Vec2(5.0, 6.0), r: 7.0 }",
        "Line { from: P { x: 1, y: 2 }, to: P { x: 3, y: 4 } } ball=(5, 6) r=7\n",
        "start=(1, 2) end=(3, 4) center=(5, 6) radius=7",
        "wall (1, 2) -> (3, 4) ball (5, 6) r=7",
        "seg=(1,2)-(3,4) c=(5,6) r=7",
        "line from (1, 2) to (3, 4), circle at (5, 6) radius 7",
        "line (1, 2) (3, 4) circle (5, 6) 7",
        "Segment(p1=(1, 2), p2=(3, 4)) Circle(center=(5, 6), radius=7)",
        "p1=(1, 2) p2=(3, 4) center=(5, 6) r=7\n# read: segment",
        "ax=1 ay=2 bx=3 by=4 cx=5 cy=6 r=7\n# read: segment",
        "segment(1, 2, 3, 4) circle(5, 6, 7)",
        "vertices=[(1, 2), (3, 4)] pos=(5, 6) r=7",
        "x1,y1,vertices1,x2,y2,r2\n1,1,0 1 2 3,5,6,7",
    ];
    assert_all_read(&segment_and_ball, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let segments = [
        "(1, 2) -> (3, 4) (5, 6) -> (7, 8)",
        "segA=[(1, 2), (3, 4)] segB=[(5, 6), (7, 8)]",
        "LINESTRING (1 2, 3 4) LINESTRING (5 6, 7 8)",
        "p1=(1, 2) p2=(3, 4) q1=(5, 6) q2=(7, 8)\n# read: segment",
        "x1=1 y1=2 x2=3 y2=4 x3=5 y3=6 x4=7 y4=8\n# read: segment",
        "x1,y1,x2,y2,x3,y3,x4,y4\n1,2,3,4,5,6,7,8\n# read: segment",
    ];
    assert_all_read(&segments, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    let triangle_and_point = [
        "poly=[(0, 0), (4, 0), (0, 3)] point=(1, 2)",
        "[(0, 0), (4, 0), (0, 3)] mouse (1, 2)",
        "triangle (0, 0) (4, 0) (0, 3) point (1, 2)",
        "<POLYGON ((0 0, 4 0, 0 3, 0 0))> <POINT (1 2)>",
        r#"{"hull": [{"x": 0, "y": 0}, {"x": 4, "y": 0}, {"x": 0, "y": 3}], "point": {"x": 1, "y": 2}}"#,
        "vertices=[[0. 0.]\n [4. 0.]\n [0. 3.]] point=[1. 2.]",
    ];
    assert_all_read(&triangle_and_point, &[0.0, 0.0, 4.0, 0.0, 0.0, 3.0, 1.0, 2.0]);
    let point_and_ball = ["point=(1, 2) circle=(5, 6) r=7", "(1, 2) (5, 6) 7\n# read: point"];
    assert_all_read(&point_and_ball, &[1.0, 2.0, 5.0, 6.0, 7.0]);
}

#[test]
fn what_can_be_read_in_two_ways_is_asked_and_each_answer_settles_it() {
    for (log, asks) in [
        ("pos=(0,0) size=(2,2) pos=(3,0) size=(4,4)", "Which point"),
        ("0 0 2 2 3 0 4 4", "Which point"),
        ("(1,2,3) (4,5,6)", "may be a z"),
        ("1 2 3 4 5 6 7\n# read: corner", "seven bare numbers"),
        ("1 2 3 4 5 6 1\n# read: corner", "seven bare numbers"),
        ("(1.0, 2.0, 0.0) 1 (2.0, 2.0, 3.0) 1", "differ in z"),
        ("centre=(0,0) size=(2,2) rotation=0.5 ball=(3,0) r=1", "radians"),
        ("a=(0,0) r=1 b=(3,0)", "no radius"),
        ("a=(1.5, 2.0) ra=1,500 b=(2.5, 2.0) rb=1", "thousands"),
        ("(0, 0), (3, 4) (1, 1), (2, 6)", "ends of a segment"),
        ("x=1,500 y=2 r=1 x=3 y=2 r=1", "thousands"),
        ("x1;y1;r1;x2;y2;r2\n1,500;0;1;3;0;1", "thousands"),
    ] {
        let doubt = frames(log).unwrap_err();
        assert!(doubt.problem.contains(asks), "{log}: {doubt}");
        let mut readings: Vec<_> =
            doubt.choices.iter().map(|answer| numbers(&answer.added_to(log)).expect(log)).collect();
        readings.dedup();
        assert!(!readings.is_empty() && readings.len() == doubt.choices.len(), "{log}");
    }
}

#[test]
fn what_is_not_a_pair_is_refused_with_its_line() {
    for (log, says) in [
        ("hello", "no line holds a pair"),
        ("start\na=(1.00, 2.00, 0.00) b=(2.00, 2.00, 0.00)", "line 2: `a` and `b` have no radius"),
        ("a=(1,2) r=1 b=(4,5) r=1 c=(7,8) r=1", "more positions"),
        ("ballPos=(1,2) r=1 cameraRigPos=(0,0) sunPos=(0,0) enemy=(4,5) r=1", "more positions"),
        ("ball (1, 2) -> (3, 4) r=1 peg (5, 6) r=1", "more positions"),
        ("player (1, 2) -> (3, 4) r=1 peg (5, 6) r=1", "ends of a segment"),
        (r#"{"a":[0.5,0.5,1.5,1.5],"b":[1.5,0.5,2.5,1.5]}"#, "Which point"),
        ("(1, 2) (3, 4) (5, 6) 7", "more positions"),
        ("(1,2) 1 (4,5) 1 7", "more numbers"),
        ("x1=1 r1=3 x2=4 y2=5 r2=1", "no y"),
        ("0 0 1 3 0 1\n0 0 1 -nan 0 1", "line 2: `nan`"),
        ("0 0 -1 3 0 1", "zero or more"),
        ("0 0 1 1e-999999999 0 1", "limit"),
        ("min=(2,2) max=(1,1) ball=(0,0) r=1", "past its max"),
        ("pos=(0,0) r=1 scale=(2,2) pos=(3,0) r=1", "`scale` is not 1"),
        ("a=(0,0) r=1\nb=(2,0) r=1\nz=(5,0) r=1\na=(0,0) r=1", "line 3"),
        ("x1,y1,r1,x2,y2,r2\n0,0,1,two,0,1", "line 2, column x2"),
    ] {
        let fault = numbers(log).unwrap_err();
        assert!(fault.contains(says), "{log}: {fault}");
    }
}

#[test]
fn frame_numbers_and_verdicts_are_kept() {
    let pair = "a=(0, 0) r=1 b=(2, 0) r=1";
    for log in [
        format!("loading 3 of 7\nframe 8: {pair} hit=True\nmoved to (1, 2)\nframe 9: {pair} hit=False"),
        format!("[8] {pair} active: false -> true\n[9] {pair} active: false -> false"),
        format!("8: contact {pair}\n9: no contact {pair}"),
        format!("tick=8 {pair} isTouching=1\ntick=9 {pair} isTouching=0"),
        "Frame 8\na=(0,0) r=1\nb=(2,0) r=1\nhit: true\nFrame 9\na=(0,0) r=1\nb=(2,0) r=1\nhit: false".into(),
        "8 0 0 1 2 0 1 1\n9 0 0 1 2 0 1 0\n# read: count-first".into(),
        "frame,x1,y1,r1,x2,y2,r2,hit\n8.0,0,0,1,2,0,1,1.0\n9.0,0,0,1,2,0,1,0.0".into(),
        "frame,x1,y1,r1,x2,y2,r2,hit\n8,0,0,1,2,0,1,1\n9,0,0,1,2,0,1,0".into(),
    ] {
        let read: Vec<_> = frames(&log).unwrap().iter().map(|it| (it.number, it.verdict)).collect();
        assert_eq!(read, [(Some(8), Some(true)), (Some(9), Some(false))], "{log}");
    }
    assert_eq!(frames(&format!("collision: {pair} alive=true")).unwrap()[0].verdict, None);
}

#[test]
fn velocities_and_other_numbers_go_to_their_columns() {
    let log = "wall=(0, 0) r=1 ball=(2, 0) vel=(-3, 4) r=1 dt=0.016 gap=0 eps=1e-3";
    let header = "x1,y1,r1,x2,y2,r2,epsilon,line,vx2,vy2,dt,logged_gap,relation,inner,gap";
    assert_eq!(table(log), Ok(format!("{header}\n0,0,1,2,0,1,1e-3,1,-3,4,0.016,0,touching,,0\n")));
}

#[test]
fn a_damaged_log_gives_sound_pairs_or_a_refusal() {
    let (mut rng, mut read) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for log in CIRCLES.iter().chain(BOXES).cycle().take(15_000) {
        let log = mangled(log, &mut rng);
        match numbers(&log) {
            Ok(rows) => {
                assert!(rows.iter().flatten().all(|number| number.is_finite()), "{log}");
                read += 1;
            }
            Err(fault) => assert!(!fault.is_empty()),
        }
    }
    assert!(read > 1500, "{read}");
}

#[test]
fn a_table_with_units_or_totals_is_refused_for_that() {
    let table = "event,ax,ay,ar,bx,by,br\nhit,1,0,1,3,0,1\nhit,2,0,1,5,0,1\n";
    let outcome =
        |text: String| Log::read(&text).map(|log| log.frames.len()).map_err(|it| it.to_string());
    assert!(outcome(format!("{table}Total,3,0,2,8,0,2")).unwrap_err().contains("row of totals"));
    assert!(
        outcome(table.replacen('\n', "\n,px,px,px,px,px,px\n", 1))
            .unwrap_err()
            .contains("row of units")
    );
    assert_eq!(outcome(format!("{table}damage total,7,0,1,9,0,1")), Ok(3));
}
