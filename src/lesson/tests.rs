//! Reading lessons: of this format and of the first, whole and with mistakes.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;

const LESSON: &str = include_str!("../../tests/fixtures/lesson-format-1.toml");

#[test]
fn a_lesson_of_format_1_opens_whole() {
    let lesson = Lesson::parse(LESSON).unwrap();
    assert_eq!(
        (lesson.title.as_str(), lesson.compare),
        ("Stoß und Ruhe: 碰撞, Δp", Some(Solver::Textbook))
    );
    let [step] = &lesson.steps[..] else { panic!("one step") };
    assert_eq!((step.choices.len(), step.answer, &step.select[..]), (2, Some(1), &[0, 1][..]));
    assert_eq!((step.setup.len(), step.solution.len(), step.controls.len()), (1, 3, 2));
    assert_eq!(step.show, [Aid::Velocity, Aid::EnergyPlot, Aid::Legend]);

    let world = lesson.scene.world();
    let situation = Situation::at_the_start(&world);
    assert_eq!(
        step.text.fill(&situation),
        "The balls are separate, 2 m apart, with 6 kg·m/s {in all}."
    );
    assert!(!step.goal.holds(&situation) && step.hint.is_some() && step.explain.is_some());
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (from, to, words) in [
        ("abs(cue.vx)", "abs(cue.vz)", "a body has no `vz`; it has x, y"),
        ("abs(cue.vx)", "abs(queue.vx)", "no body is named `queue`; did you mean `cue`?"),
        ("abs(cue.vx) <", "abs(cue.vx) < <", "line 29: goal"),
        ("{cue.target.gap}", "{cue.target.gap", "text"),
        ("answer = 2", "answer = 3", "answer must be the number of a choice, from 1 to 2"),
        ("\"play 2\"", "\"jump\"", "solution has `jump`"),
        ("target.mass = 2", "time = 2", "`time` cannot be set"),
        ("target.mass = 2", "target.mass = -2", "mass must be a number above zero"),
        ("energy-plot", "energy plot", "did you mean \"energy-plot\"?"),
        ("hint =", "hnit =", "did you mean `hint`?"),
        ("hint =", "unit = 'm'\nhint =", "unit belongs to a `number`"),
        ("hint =", "number = 1\ntolerance = -1\nhint =", "such as 0.05 or \"2%\""),
        ("hint =", "number = 'cue.vz'\nhint =", "a body has no `vz`"),
        ("hint =", "number = nan\nhint =", "number"),
        ("hint =", "number = 1\npredict = true\nhint =", "has one prediction"),
        ("hint =", "misses = [{ when = 'time > 1' }]\nhint =", "say is missing"),
        ("hint =", "drag = ['queue']\nhint =", "did you mean `cue`?"),
        ("hint =", "without = ['cue']\nhint =", "no body is named `cue`"),
        ("hint =", "free = true\ndrag = []\nhint =", "drag cannot go with `free`"),
        ("hint =", "speed = 0\nhint =", "speed must be"),
        ("hint =", "id = ' '\nhint =", "id must have from 1 to 60"),
        ("hint =", "id = [1]\nhint =", "id must be text"),
        ("hint =", "write = '{cue.vz}'\nhint =", "a body has no `vz`"),
        ("target.mass = 2", "target.stiffness = -1", "stiffness must be"),
        ("target.mass = 2", "target.peak_force = 1", "`peak_force` cannot be set"),
        ("hint =", "view = [1, 1, 0, 2]\nhint =", "view"),
        ("target.mass = 2", "temperature = -1", "a temperature must be above zero"),
    ] {
        let message = Lesson::parse(&LESSON.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_mangled_lesson_is_read_or_refused_and_never_panics() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(8);
    let built_in = |name| catalogue::all().find(|it| it.name == name).unwrap().text;
    let mut read = 0;
    for round in 0..6000 {
        let source = match round % 4 {
            0 => built_in("equality"),
            1 => built_in("impulse"),
            2 => built_in("crumple-zone"),
            _ => LESSON,
        };
        let Ok(lesson) = Lesson::parse(&crate::text::mangled(source, &mut rng)) else {
            continue;
        };
        let world = lesson.scene.world();
        let (ghost, case) = (Some(&world), lesson.case.as_ref());
        let situation = Situation { ghost, case, ..Situation::at_the_start(&world) };
        assert!(lesson.steps.iter().all(|step| !step.text.fill(&situation).contains("NaN")));
        read += 1;
    }
    assert!(read > 300);
}

/// The released lesson's scene, with more in its world and with other steps.
fn released(world: &str, steps: &str) -> String {
    let scene = &LESSON[..LESSON.find("[[step]]").unwrap()];
    scene.replace("[world]", &format!("[world]\n{world}")) + steps
}

fn first_text(text: &str) -> String {
    let lesson = Lesson::parse(text).unwrap();
    let world = lesson.scene.world();
    let situation = Situation { ghost: Some(&world), ..Situation::at_the_start(&world) };
    assert!(lesson.steps[0].goal.holds(&situation));
    lesson.steps[0].text.fill(&situation)
}

/// A third ball of 4 kg, 3 m above the floor and 2 m below the origin. It has 2 J of moving and 1 J of
/// spinning, where the cue ball has 9 J.
fn with_a_spinning_ball(name: &str, step: &str) -> String {
    let ball = format!(
        "[[body]]\nname = '{name}'\nshape = 'circle'\nradius = 1\nposition = [4, -2]\nmass = 4
        velocity = [1, 0]\nspin = {}\n[[step]]\nid = 1\n{step}",
        1_f64.to_degrees()
    );
    let world = "rotation = true\ngravity = [0, -10]\nwalls = [-9, -5, 9, 5]";
    released(world, &ball).replace("position = [0, 0]", "position = [0, 0]\nkind = 'fixed'")
}

#[test]
fn each_energy_has_one_meaning_for_the_world_and_for_a_body() {
    let step = "text = '{top.kinetic} {top.moving_energy} {top.spin_energy} {kinetic} {moving_energy} \
        {spin_energy} {potential} {energy}'
        goal = 'abs(energy - kinetic - potential - elastic) + abs(kinetic - top.kinetic - cue.kinetic) < 1e-9'";
    let text = with_a_spinning_ball("top", step).replace("format = 1", "format = 2");
    assert_eq!(first_text(&text), "3 2 1 12 11 1 220 232");
}

#[test]
fn the_energies_of_format_1_keep_their_values() {
    for name in ["top", "energy", "high energy", "start", "kinetic"] {
        let step = format!(
            "text = '''{{energy}} {{{{energy}}}} energy\n{{ {name}.Kinetic }} {{ghost.kinetic}} \
            {{ghost.energy.abs()}} {{let energy = 1; energy + {name}.kinetic /* energy */}}'''
            goal = 'energy < 0 && abs({name}.kinetic - 2) < 1e-9'"
        );
        let text = first_text(&with_a_spinning_ball(name, &step));
        assert_eq!(text, "−68 {energy} energy\n2 12 68 3", "{name}");
    }
    let step = "text = '{start.kinetic} {start.top.kinetic} {start.energy}'\ngoal = 'true'";
    assert_eq!(first_text(&with_a_spinning_ball("top", step)), "12 2 −68");
}

#[test]
fn what_may_be_moved_is_guessed_for_format_1_and_never_for_format_2() {
    let (touch, stop) = ("goal = 'cue.target.gap == 0'", "goal = 'cue.vx == 0'");
    for (keys, drag, is_free) in [
        (touch.to_owned(), &[][..], true),
        (format!("{touch}\ndrag = []"), &[], false),
        (format!("{touch}\ncontrols = ['epsilon']"), &[], true),
        (format!("{touch}\nsolution = ['cue.radius = 3']"), &[], true),
        (format!("{touch}\nsolution = ['Cue.X = -2', 'cue.y = 0']"), &[0], false),
        (
            format!("{touch}\nsolution = 'cue.radius=3'\ncontrols = ['Cue.Radius', 'target.y']"),
            &[1],
            false,
        ),
        (format!("{stop}\ncontrols = ['cue.mass']"), &[], false),
        (format!("{stop}\nsolution = ['play 1']"), &[], false),
        (format!("{stop}\nnumber = 1"), &[], true),
        ("number = 'cue.px'".into(), &[], false),
    ] {
        let old = released("", &format!("[[step]]\nid = 1\ntext = 'Go.'\n{keys}"));
        let new = old.replace("format = 1", "format = 2");
        let [old, new] = [old, new].map(|text| Lesson::parse(&text).unwrap().steps.remove(0));
        assert_eq!((&old.drag[..], old.is_free), (drag, is_free), "{keys}");
        assert!(new.drag.is_empty() && !new.is_free, "{keys}");
    }
}

#[test]
fn steps_of_format_1_get_ids_however_they_are_written_and_a_mistake_keeps_its_line() {
    let headed = "[[Step]] # One.\n  Text = '''\n{energy}\n\n'''\ngoal = 'true'\n".repeat(2);
    let inline = "step = [\n{ text = \"{energy}\\n\", goal = 'true' },\n{ goal = 'true', text = '{energy}' },\n]";
    let inline = released("", "").replace("format = 1", &format!("format = 1\n{inline}"));
    let texts = [released("", &headed), inline];
    for text in texts.iter().flat_map(|text| [text.clone(), text.replace('\n', "\r\n")]) {
        let lesson = Lesson::parse(&text).unwrap();
        let [first, second] = [0, 1].map(|k| &lesson.steps[k].id);
        assert_eq!(*second, format!("{first}-2"));
        // What is saved is of format 2, and is the same lesson.
        let saved = lesson.scene.text_for(&lesson.scene.world()).unwrap();
        let again = Lesson::parse(&saved).unwrap().steps.remove(1);
        assert!(saved.contains("format = 2") && again.is_free);
        assert_eq!((&again.id, again.marking), (second, lesson.steps[1].marking));

        for (word, mistake) in [("'true'", "'tiem > 0'"), ("radius = 1", "radius = -1")] {
            let at = text.rfind(word).unwrap();
            let broken = [&text[..at], mistake, &text[at + word.len()..]].concat();
            let (message, line) =
                (Lesson::parse(&broken).unwrap_err(), text[..at].split('\n').count());
            assert!(message.to_string().starts_with(&format!("line {line}:")), "{line}: {message}");
        }
    }
}

#[test]
fn format_2_needs_an_id_of_its_own_on_each_step() {
    let step = "[[step]]\nid = 'go'\ntext = 'Go.'\ngoal = 'true'\n";
    for (steps, words) in [
        (step.replace("id = 'go'\n", ""), "id is missing from a step; add a line such as id ="),
        (step.repeat(2), "id is that of step 1 too"),
    ] {
        let text = released("", &steps).replace("format = 1", "format = 2");
        let message = Lesson::parse(&text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn braces_in_a_choice_are_live_in_format_2_and_were_plain_in_format_1() {
    let old = LESSON.replace("It stops", "{cue.vx}").replace("[[step]]", "[[step]]\nid = 1");
    for (text, shown) in [(old.replace("format = 1", "format = 2"), "3"), (old, "{cue.vx}")] {
        let lesson = Lesson::parse(&text).unwrap();
        let world = lesson.scene.world();
        assert_eq!(lesson.steps[0].choices[1].fill(&Situation::at_the_start(&world)), shown);
    }
}
