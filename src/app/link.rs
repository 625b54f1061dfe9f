//! Links: what follows the `#` in a page's address, and stands for a scene, a lesson or a case.
//!
//! What is built in goes by its name. Anything else is its file's whole text, compressed, so no
//! server has to keep it. That text is read just as a file's is.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::workspace::Mode;
use crate::lab::{Case, EXAMPLES};
use crate::launch::Subject;
use crate::lesson::Lesson;
use crate::scene::catalogue::{self, BuiltIn, LESSONS, SCENES};
use crate::scene::without_lesson;
use crate::text::{self, excerpt, grouped, nearest_word};

/// Characters. Browsers take more, but mail and chat programs cut a longer link short.
const LONGEST: usize = 32_000;
/// Bytes of text that a link may unfold to.
const LARGEST: usize = 2 << 20;
const BEST_COMPRESSION: u8 = 9;

/// The name of a view with nothing in particular in it.
pub fn to_mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Sandbox => "sandbox",
        Mode::Lab => "lab",
        Mode::Lessons => "lessons",
    }
}

pub fn to_scene(text: &str) -> Result<String, String> {
    /// The text of each built-in scene as it opens, which is with no lesson in it.
    static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| {
        catalogue::all().map(|it| without_lesson(it.text).unwrap_or_default()).collect()
    });
    let built_in = catalogue::all().zip(&*TEXTS).find(|&(_, own)| own == text);
    built_in.map_or_else(|| to_text(text), |(scene, _)| Ok(scene.name.into()))
}

pub fn to_lesson(text: &str) -> Result<String, String> {
    let built_in = LESSONS.iter().find(|lesson| lesson.text == text);
    built_in.map_or_else(|| to_text(text), |lesson| Ok(format!("lesson/{}", lesson.name)))
}

pub fn to_case(case: &Case) -> Result<String, String> {
    let built_in = case.example();
    built_in.map_or_else(|| to_text(&case.to_toml()), |it| Ok(format!("lab/{}", it.name)))
}

fn to_text(text: &str) -> Result<String, String> {
    let pack = || BASE64.encode(compress_to_vec_zlib(text.as_bytes(), BEST_COMPRESSION));
    match (text.len() <= LARGEST).then(pack) {
        Some(packed) if packed.len() <= LONGEST => Ok(format!("file/{packed}")),
        _ => Err(format!(
            "This is too large for a link, which holds {} characters. Save it, and send the file.",
            grouped(LONGEST as u64)
        )),
    }
}

pub fn open(fragment: &str) -> Result<Subject, String> {
    let opened = match fragment.split_once('/').unwrap_or(("", fragment)) {
        ("", "") => scene(&SCENES[0]),
        ("", "sandbox") => Ok(Subject::Sandbox),
        ("", "lab") => Ok(Subject::Lab),
        ("", "lessons") => Ok(Subject::Lessons),
        ("", name) => find(catalogue::all(), |it| it.name, "scene", name).and_then(scene),
        ("lesson", name) => find(LESSONS.iter(), |it| it.name, "lesson", name).and_then(|found| {
            Ok(Subject::Lesson(Lesson::built_in(found).map_err(|it| it.to_string())?.into()))
        }),
        ("lab", name) => find(EXAMPLES.iter(), |it| it.name, "case", name)
            .map(|found| Subject::Case(found.case().into(), None)),
        ("file", packed) => {
            unpack(packed).and_then(|text| Subject::parse(&text).map_err(|it| it.to_string()))
        }
        _ => Err("it is damaged, or comes from a newer Tangency".into()),
    };
    opened.map_err(|fault| format!("This link cannot be opened: {fault}."))
}

fn scene(built_in: &BuiltIn) -> Result<Subject, String> {
    Subject::built_in_scene(built_in).map_err(|fault| fault.to_string())
}

fn find<T: Copy>(
    all: impl Iterator<Item = T>,
    name_of: fn(T) -> &'static str,
    kind: &str,
    name: &str,
) -> Result<T, String> {
    let all: Vec<T> = all.collect();
    all.iter().copied().find(|&it| name_of(it).eq_ignore_ascii_case(name)).ok_or_else(|| {
        let name = excerpt(name);
        let nearest = nearest_word(&name, all.into_iter().map(name_of)).unwrap_or_default();
        format!("there is no built-in {kind} named “{name}”. The nearest is “{nearest}”")
    })
}

/// The compressed form ends in a checksum, so a link that has been cut or changed is never misread.
fn unpack(packed: &str) -> Result<String, String> {
    let damaged =
        || "it is damaged, or has been cut short. Ask for it again, or for the file".into();
    if packed.len() > LONGEST {
        return Err(format!(
            "it is longer than the limit of {} characters",
            grouped(LONGEST as u64)
        ));
    }
    let bytes = BASE64.decode(packed).map_err(|_| damaged())?;
    match decompress_to_vec_zlib_with_limit(&bytes, LARGEST) {
        Ok(bytes) => text::read(&bytes[..], LARGEST as u64).map_err(|fault| fault.to_string()),
        Err(fault) if fault.status == TINFLStatus::HasMoreOutput => {
            Err(format!("its text is larger than the limit of {}", text::byte_size(LARGEST as u64)))
        }
        Err(_) => Err(damaged()),
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{Rng, SeedableRng};

    use super::*;

    const SCENE: &str = include_str!("../../tests/fixtures/scene-format-1.toml");
    const LESSON: &str = include_str!("../../tests/fixtures/lesson-format-1.toml");
    const CASE: &str = include_str!("../../tests/fixtures/case-format-1.toml");

    /// The link of what this one opens.
    fn reopened(link: &str) -> String {
        match open(link).unwrap() {
            Subject::Scene(scene, None) => to_scene(scene.text()),
            Subject::Lesson(lesson) => to_lesson(lesson.scene.text()),
            Subject::Case(case, None) => to_case(&case),
            _ => panic!("{link} opens something else"),
        }
        .unwrap()
    }

    fn refusal(link: &str) -> String {
        open(link).err().unwrap_or_else(|| panic!("{link} was opened"))
    }

    #[test]
    fn whatever_is_built_in_goes_by_its_name() {
        let scenes =
            catalogue::all().map(|it| it.name).filter(|&name| name != "gas-100k").map(String::from);
        let lessons = LESSONS.iter().map(|it| format!("lesson/{}", it.name));
        for link in
            scenes.chain(lessons).chain(EXAMPLES.iter().map(|it| format!("lab/{}", it.name)))
        {
            assert_eq!(reopened(&link), link);
        }
        let modes = [Mode::Sandbox, Mode::Lab, Mode::Lessons].map(to_mode);
        assert!(catalogue::all().all(|it| !modes.contains(&it.name)));
        assert!(refusal("lesson/cradel").contains("“cradle”"));
    }

    #[test]
    fn a_file_of_any_kind_comes_back_as_it_was() {
        for link in [to_scene(SCENE), to_lesson(LESSON), to_case(&Case::parse(CASE).unwrap())] {
            let link = link.unwrap();
            assert!(link.starts_with("file/") && reopened(&link) == link);
        }
    }

    #[test]
    fn no_cut_or_changed_link_opens_as_another_text() {
        let link = to_scene(SCENE).unwrap();
        for at in "file/".len()..link.len() {
            assert!(refusal(&link[..at]).contains("cut short"));
            let other = if &link[at..=at] == "A" { "B" } else { "A" };
            let changed = [&link["file/".len()..at], other, &link[at + 1..]].concat();
            assert!(unpack(&changed).ok().is_none_or(|text| text == SCENE), "at {at}");
        }
    }

    #[test]
    fn the_limits_are_told_on_both_sides() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let noise: String = (0..4000).map(|_| format!("# {}\n", random.next_u64())).collect();
        assert!(to_scene(&noise).unwrap_err().contains("32,000 characters"));
        assert!(
            refusal(&format!("file/{}", "A".repeat(LONGEST + 1))).contains("32,000 characters")
        );
        let bomb = BASE64.encode(compress_to_vec_zlib(&vec![b' '; 8 * LARGEST], 6));
        assert!(refusal(&format!("file/{bomb}")).contains("limit of 2 MiB"));
        assert!(refusal(&to_scene("format = 1\n[world]\ndt = 0").unwrap()).contains("line 3: dt"));
    }
}
