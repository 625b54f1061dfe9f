//! The impact card, read as a student would read it.

use egui::{Key, Rect};
use glam::DVec2;

use super::bench::{Bench, HEAD_ON, NONE};
use crate::app::sandbox::{Look, Time};

/// The card has four digits, and a sum has several terms.
const DIGITS: f64 = 2e-3;

/// The texts of the card, in the order in which they were drawn.
struct Card(Vec<(String, Rect)>);

/// A number, or a vector. A number is taken for the first part of one.
fn parse(text: &str) -> Option<DVec2> {
    let text = text.replace('−', "-").replace(['(', ')'], "");
    let (x, y) = text.split_once(", ").unwrap_or((&text, "0"));
    Some(DVec2::new(x.parse().ok()?, y.parse().ok()?))
}

impl Card {
    fn of(bench: &Bench) -> Self {
        let first = bench.texts.iter().position(|(text, _)| text == "Working").unwrap();
        let area = bench.context.memory(|memory| memory.area_rect(egui::Id::unique("impact card")));
        let texts = bench.texts[first..].iter().filter(|(text, _)| !text.is_empty());
        Self(texts.filter(|(_, rect)| area.unwrap().contains_rect(*rect)).cloned().collect())
    }

    /// The numbers that follow these labels. A row with one number has it after the impact.
    fn row(&self, labels: &[&str]) -> Option<[DVec2; 2]> {
        let values = |place: usize| {
            let cells = self.0[place..].iter().map(|(text, _)| text.as_str());
            let values = cells.clone().skip(labels.len()).map_while(parse);
            match values.collect::<Vec<_>>()[..] {
                _ if !cells.take(labels.len()).eq(labels.iter().copied()) => None,
                [after] => Some([DVec2::ZERO, after]),
                [before, after] => Some([before, after]),
                _ => None,
            }
        };
        (0..self.0.len()).find_map(values)
    }

    fn part(&self, labels: &[&str]) -> [DVec2; 2] {
        self.row(labels).unwrap_or_default()
    }

    /// For each body that has this row: the mass or the inertia before it, and its values.
    fn weighed(&self, labels: [&str; 2]) -> Vec<(f64, [DVec2; 2])> {
        let weighed = |label: &str| {
            let place = self.0.iter().position(|(text, _)| text == label)?;
            Some((self.0[place - 1].0.rsplit(' ').nth(1)?.parse().ok()?, self.row(&[label])?))
        };
        labels.into_iter().filter_map(weighed).collect()
    }

    /// Works every row out from the masses, velocities and spins above it.
    #[track_caller]
    fn assert_adds_up(&self) {
        let near = |a: DVec2, b: DVec2, scale: f64| {
            assert!(a.distance(b) <= DIGITS * scale, "{a} is not {b} in {:?}", self.0);
        };
        let (bodies, spins) =
            (self.weighed(["v₁, m/s", "v₂, m/s"]), self.weighed(["ω₁, rad/s", "ω₂, rad/s"]));
        assert!(!bodies.is_empty());
        let momentum = self.row(&["momentum", "kg·m/s"]).unwrap();
        let size: f64 = bodies.iter().map(|(mass, v)| mass * (v[0].length() + v[1].length())).sum();
        let gone = ["to the wall", "to the fixed body", "passed on"]
            .map(|to| self.part(&[to, "kg·m/s"])[1]);
        near(momentum[0], momentum[1] + gone.iter().sum::<DVec2>(), size);

        if let Some([before, after]) = self.row(&["angular momentum", "kg·m²/s"]) {
            let gone =
                ["to the wall", "to the fixed body"].map(|to| self.part(&[to, "kg·m²/s"])[1]);
            let passed_on = self.part(&["passed on", "kg·m²/s"])[1];
            near(before, after + gone[0] + gone[1] + passed_on, before.length() + after.length());
        }

        let moving = self.row(&["moving"]).or(self.row(&["energy", "J"])).unwrap();
        let total = self.row(&["total"]).unwrap_or(moving);
        let parts = ["spinning", "lost to restitution", "lost to friction", "passed on"]
            .map(|name| self.part(&[name]));
        let whole = total[0].x + moving[1].x + parts[0][1].x;
        near(total[0], total[1], whole);
        for moment in 0..2 {
            near(bodies.iter().map(|(mass, v)| v[moment] * *mass).sum(), momentum[moment], size);
            let energy = |rows: &[(f64, [DVec2; 2])]| {
                let each = rows.iter().map(|(mass, v)| mass * v[moment].length_squared());
                DVec2::X * each.sum::<f64>() / 2.0
            };
            near(energy(&bodies), moving[moment], whole);
            near(energy(&spins), parts[0][moment], whole);
            let sum = moving[moment] + parts.iter().map(|part| part[moment]).sum::<DVec2>();
            near(sum, total[moment], whole);
        }
    }
}

fn next_card(bench: &mut Bench) -> Card {
    bench.key(NONE, Key::N);
    bench.idle(0.1);
    if bench.find("n is the direction").is_none() {
        bench.press("Working");
        bench.idle(0.1);
    }
    Card::of(bench)
}

#[test]
fn the_card_is_a_picture_with_few_numbers_until_its_working_is_asked_for() {
    let mut bench = Bench::with_file(&HEAD_ON.replace("[world]", "[world]\nrestitution = 0.5"));
    bench.run(Time::Seek(3.0));
    bench.key(NONE, Key::B);
    bench.idle(0.1);
    let texts: Vec<String> = Card::of(&bench).0.into_iter().map(|(text, _)| text).collect();
    let wanted = "Working | heavy hits light at 2 s \
        | Momentum | +5 kg·m/s in all | before | +6 | −1 | after | +2 | +3 \
        | Kinetic energy | 9.5 J in all | before | 9 | 0.5 | after | 1 | 4.5 | lost | 4 \
        | Equal and opposite impulses | 4 N·s each way | on heavy | on light";
    assert_eq!(texts.join(" | "), wanted);

    bench.press("Working");
    bench.assert_shows("(1 + 0.5)");
    bench.state().view.conceals = true;
    bench.idle(0.1);
    assert!(bench.find("(1 + 0.5)").is_none() && bench.find("Working").is_none());
}

#[test]
fn the_card_has_the_table_s_angular_momentum_and_keeps_it_through_the_hit() {
    let mut bench = Bench::new("off-centre");
    let card = next_card(&mut bench);
    let whole = bench.world().angular_momentum();
    let [before, after] = card.row(&["angular momentum", "kg·m²/s"]).unwrap();
    assert!(whole.abs() > 1.0 && before == after && (after.x / whole - 1.0).abs() < DIGITS);
    assert!(card.row(&["passed on", "kg·m²/s"]).is_none());
    bench.assert_shows("kg·m²/s in all");
}

#[test]
fn the_rows_add_up_with_spin_friction_and_restitution() {
    let mut bench = Bench::with_file(
        "format = 1\n[world]\nwalls = [-5, -4, 5, 4]\nrotation = true\nfriction = 0.4\nrestitution = 0.9
        [[body]]\nshape = 'rect'\nsize = [0.5, 3]\nposition = [0, 0]\nangle = 10\nspin = 40
        [[body]]\nshape = 'circle'\nradius = 0.6\nposition = [-3, 1]\nvelocity = [9, 1]\nmass = 3
        [[body]]\nshape = 'circle'\nradius = 1\nposition = [3, -2]\nkind = 'fixed'",
    );
    let mut seen = Vec::new();
    for _ in 0..25 {
        let card = next_card(&mut bench);
        card.assert_adds_up();
        let is_alone = !bench.state().playback.impacts_on_show()[0].shared;
        assert!(!is_alone || bench.find("passed on").is_none(), "{:?}", card.0);
        seen.extend(card.0.into_iter().map(|(text, _)| text));
    }
    for text in ["spinning", "restitution", "friction: ", "to the wall", "to the fixed body"] {
        assert!(seen.iter().any(|shown| shown.contains(text)), "{text}");
    }
}

#[test]
fn no_two_texts_of_the_card_meet_and_all_lie_inside_it() {
    for width in [1600.0, 1280.0, 1100.0, 950.0, 800.0] {
        let mut bench = Bench::with_file(
            "format = 1\n[world]\nrotation = true\nfriction = 0.3\nrestitution = 0.777
            [[body]]\nname = 'WWWWWWWWWWWW'\nshape = 'rect'\nsize = [0.5, 3]\nposition = [0, 0]
            velocity = [-0.01234, 0.01234]\nangle = 10\nspin = 40\nmass = 1.234e-7
            [[body]]\nshape = 'circle'\nradius = 0.6\nposition = [-3, 1]\nvelocity = [9.111, 1.111]",
        );
        bench.size = egui::vec2(width, 1100.0);
        let Card(texts) = next_card(&mut bench);
        for (place, (text, rect)) in texts.iter().enumerate() {
            let meets = |(_, other): &&(String, Rect)| {
                other.expand2(egui::vec2(2.0, -1.0)).intersects(rect.shrink2(egui::vec2(0.0, 1.0)))
            };
            assert_eq!(texts[..place].iter().find(meets), None, "{text} at {width}");
        }
        for wanted in ["total", "N·s"] {
            assert!(texts.iter().any(|(text, _)| text.contains(wanted)), "{wanted} at {width}");
        }
    }
}

#[test]
fn at_a_break_the_rows_add_up_and_what_is_passed_on_is_what_the_other_contacts_take() {
    let (mut bench, mut shared) = (Bench::new("billiards"), 0);
    next_card(&mut bench);
    let impacts = bench.state().playback.impacts_on_show().to_vec();
    for place in 0..impacts.len() {
        bench.run(Look::Impact(place));
        Card::of(&bench).assert_adds_up();
    }

    // One ball strikes two at once, so all three are solved together.
    let ball = "[[body]]\nshape = 'circle'\nradius = 2.5\nmass = 2\nposition";
    let mut bench = Bench::with_file(&format!(
        "format = 1\n{ball} = [-1, 0]\nvelocity = [1, 0]\n{ball} = [4, 3]\n{ball} = [4, -3]"
    ));
    next_card(&mut bench);
    let impacts = bench.state().playback.impacts_on_show().to_vec();
    for (place, other) in impacts.iter().rev().enumerate() {
        bench.run(Look::Impact(place));
        let card = Card::of(&bench);
        card.assert_adds_up();
        let passed_on = card.row(&["passed on", "kg·m/s"]).unwrap()[1];
        let taken = other.normal * other.impulse * if other.first == 0 { 1.0 } else { -1.0 };
        assert!(passed_on.distance(taken) < DIGITS, "{passed_on} is not {taken}");
        let energy = card.row(&["passed on"]).unwrap()[1].x;
        assert!((energy - taken.length_squared() / 4.0).abs() < DIGITS, "{energy}");
        shared += 1;
    }
    assert_eq!(shared, 2);
}
