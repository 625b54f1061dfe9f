use super::*;

#[test]
fn a_nudge_is_one_float() {
    let mut case = Case::default();
    let before = case.number(1, Field::X).stored(Precision::F32) as f32;
    case.apply(Change::Nudge(1, Field::X, 1)).unwrap();
    assert_eq!(case.number(1, Field::X).stored(Precision::F32) as f32, before.next_up());
}

#[test]
fn every_recipe_is_right_about_clear_cases() {
    use Kind::{Circle, Rect};
    for kinds in [[Circle; 2], [Circle, Rect], [Rect, Circle], [Rect; 2]] {
        for (recipe, x2) in
            Recipe::fitting(kinds).flat_map(|r| ["0.5", "2", "4", "5"].map(|x| (r, x)))
        {
            for anchor in [Anchor::Centre, Anchor::Corner] {
                let text = format!("[pair]\nx1 = 0\ny1 = 0\nr1 = 3\nx2 = {x2}\ny2 = 0\nr2 = 1");
                let mut case = Case::parse(&format!("format = 1\n{text}")).unwrap();
                let shapes = [Change::Kind(0, kinds[0]), Change::Kind(1, kinds[1])];
                for change in
                    shapes.into_iter().chain([Change::Recipe(recipe), Change::Anchor(Some(anchor))])
                {
                    case.apply(change).unwrap();
                }
                // The window leaves out tangency itself.
                let blind = recipe.name == "squared-window" && x2 == "4";
                assert_eq!(case.recipe(), Some(recipe));
                assert_eq!(
                    case.verdict(),
                    Some(case.wanted() && !blind),
                    "{} at {x2}",
                    recipe.name
                );
            }
        }
    }
}
