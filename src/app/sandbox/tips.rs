//! A scene's things to try: how each is worded for keys or for touch, and which have been done.
//!
//! A tip names an action in braces, as in `Press {home}`. It is done once each action that it names
//! has been.

use std::collections::BTreeSet;

use super::document::Document;
use crate::app::platform::files;
use crate::app::ui::icons;
use crate::text::capitalised;

/// For a scene that has none of its own.
const USUAL_TIPS: [&str; 3] = [
    "*{Drag} a body* while time is stopped to change where it starts. While time runs, you can throw it.",
    "*Press {next-impact}* to jump to the next impact and see it worked out.",
    "*Press {home}* to go back to the start.",
];
/// One more, where there is a file that the window can follow.
const FILE_TIP: &str = "*Edit the file* in any editor. The window follows as you save it.";

/// Something that a tip can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TipAction {
    /// Or pushing others with a body, which a finger can do only by throwing it.
    Throw,
    Drag,
    Add,
    Track,
    Scatter,
    Delete,
    Join,
    NextImpact,
    Home,
    Speed,
    Measure,
    CloseUp,
    Zoom,
    /// Changing a pair's relation by sliding ε.
    Slide,
}

/// A name in braces, how it reads with keys and by touch, and the action that it asks for.
const WORDS: [(&str, &str, &str, Option<TipAction>); 19] = [
    ("throw", "throw", "throw", Some(TipAction::Throw)),
    ("drag", "drag", "drag", Some(TipAction::Drag)),
    ("slide", "slide", "slide", Some(TipAction::Slide)),
    ("delete", "delete", "delete", Some(TipAction::Delete)),
    ("click", "click", "tap", None),
    ("shift-drag", "Shift-drag", "throw", Some(TipAction::Throw)),
    ("play", "Space", icons::PLAY, None),
    ("home", "Home", icons::ARROW_COUNTER_CLOCKWISE, Some(TipAction::Home)),
    ("next-impact", "N", icons::SKIP_FORWARD, Some(TipAction::NextImpact)),
    ("faster", "+", "1× and pick a higher speed", Some(TipAction::Speed)),
    ("slower", "−", "1× and pick a lower speed", Some(TipAction::Speed)),
    ("close-up", "E", "ε", Some(TipAction::CloseUp)),
    ("zoom", "scroll", "pinch", Some(TipAction::Zoom)),
    ("measure", "Measure", icons::CHART_LINE, Some(TipAction::Measure)),
    ("circle", "C", icons::CIRCLE, Some(TipAction::Add)),
    ("rectangle", "R", icons::RECTANGLE, Some(TipAction::Add)),
    ("track", "D", icons::TRACK, Some(TipAction::Track)),
    ("scatter", "S", "…, then Scatter,", Some(TipAction::Scatter)),
    ("join", "J", "…, then Join,", Some(TipAction::Join)),
];

/// The name as it stands within a sentence, and at the start of one.
fn in_braces(name: &str) -> [String; 2] {
    [format!("{{{name}}}"), format!("{{{}}}", capitalised(name))]
}

pub struct Tip {
    pub text: String,
    pub is_done: bool,
}

#[derive(Clone, Default)]
pub struct TipProgress {
    pub done: BTreeSet<TipAction>,
    /// So many of the first tips have been passed over by hand.
    pub passed: usize,
}

impl TipProgress {
    pub fn tips(&self, document: &Document, is_touched: bool) -> Vec<Tip> {
        let has_file = files::ARE_ON_DISK && document.path.is_some();
        let sources: Vec<&str> = match &document.start.scene.about().tips[..] {
            [] => USUAL_TIPS.into_iter().chain(has_file.then_some(FILE_TIP)).collect(),
            own => own.iter().map(String::as_str).collect(),
        };
        sources.into_iter().map(|source| self.tip(source, is_touched)).collect()
    }

    fn tip(&self, source: &str, is_touched: bool) -> Tip {
        let (mut text, mut asked) = (source.to_owned(), BTreeSet::new());
        for (name, with_keys, by_touch, tip_action) in
            WORDS.into_iter().filter(|_| source.contains('{'))
        {
            let word = if is_touched { by_touch } else { with_keys };
            for (mark, word) in in_braces(name).into_iter().zip([word.into(), capitalised(word)]) {
                asked.extend(tip_action.filter(|_| text.contains(&mark)));
                text = text.replace(&mark, &word);
            }
        }
        Tip { text, is_done: !asked.is_empty() && asked.is_subset(&self.done) }
    }

    /// The place of the tip to try next.
    pub fn current(&self, tips: &[Tip]) -> Option<usize> {
        (self.passed..tips.len()).find(|&place| !tips[place].is_done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::scene::catalogue::SCENES;

    #[test]
    fn a_tip_is_done_when_all_that_it_names_is_and_other_braces_are_text() {
        let mut progress = TipProgress::default();
        let source = "{Drag} {x}, and press {home}.";
        assert_eq!(progress.tip(source, false).text, "Drag {x}, and press Home.");
        for (tip_action, is_done) in [(TipAction::Home, false), (TipAction::Drag, true)] {
            progress.done.insert(tip_action);
            assert_eq!(progress.tip(source, false).is_done, is_done);
        }
        assert!(!progress.tip("Watch.", false).is_done);
    }

    #[test]
    fn by_touch_no_built_in_tip_names_a_key_or_a_mouse() {
        for built_in in SCENES {
            let document = Document::new(Scene::parse(built_in.text).unwrap(), None);
            for Tip { text, .. } in TipProgress::default().tips(&document, true) {
                let words: Vec<_> =
                    text.split(|c: char| !c.is_alphanumeric() && c != '{').collect();
                let is_amiss = |word: &&&str| {
                    let is_a_key = word.len() == 1 && ("B"..="Z").contains(*word);
                    let others = ["Home", "Space", "Shift", "Click", "click", "Scroll", "Delete"];
                    is_a_key || word.starts_with('{') || others.contains(word)
                };
                assert_eq!(words.iter().find(is_amiss), None, "{text}");
            }
        }
    }
}
