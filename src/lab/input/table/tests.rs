use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::lab::input::DecimalMark;
use crate::lab::{Origin, Precision, Source, Text};

const PAIRS: &str = "x1,y1,r1,x2,y2,r2\n0,0,1.5,3,0,1.5\n0,0,2.5,-0.5,0,1\n0,0,1,2.5,0,1\n";

pub(in crate::lab::input) fn options() -> Options {
    Options {
        epsilon: Some(Default::default()),
        precision: Precision::F64,
        as_typed: false,
        origin: Origin::Centre,
        decimal: None,
        test: None,
        is_summed_up: false,
        meant_to_touch: false,
        log: None,
    }
}

fn judged(text: &str, options: &Options) -> Result<String, String> {
    let mut output = Vec::new();
    classify(text, options, &mut output).map_err(|fault| format!("{fault:?}"))?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn a_long_table_keeps_each_row_with_its_answer_and_a_late_fault_its_line() {
    for count in [2047, 2048, 2049, 4096, 7000] {
        let row = |k: usize| format!("0,0,1,{},0,1", k + 3);
        let rows: String = (0..count).map(|k| row(k) + "\n").collect();
        let table = format!("x1,y1,r1,x2,y2,r2\n{rows}");
        let wanted = (0..count).map(|k| format!("{},separate,,{}", row(k), k + 1));
        assert!(judged(&table, &options()).unwrap().lines().skip(1).eq(wanted), "{count}");
        let fault = judged(&format!("{table}0,0,-1,3,0,1\n"), &options()).unwrap_err();
        assert!(fault.contains(&format!("line {}, column r1", count + 2)), "{fault}");
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let want = judged(PAIRS, &options()).unwrap();
    assert!(want.ends_with("0,0,2.5,-0.5,0,1,contained,2,-3\n0,0,1,2.5,0,1,separate,,0.5\n"));
    for form in [
        PAIRS.replace('\n', "\r\n"),
        PAIRS.replace('\n', "\r"),
        PAIRS.replace(',', "\t"),
        PAIRS.replace(',', "   "),
        format!("```csv\n{PAIRS}```\n"),
        PAIRS.replace(',', " , ").replace("1.5", "\"1,5\""),
        format!("sep=;\n{}", PAIRS.replace(',', ";").replace('.', ",")),
        format!("\"Contacts: x1, y1 and so on\n\n{},,,,,\n# end", PAIRS.replace('\n', ",\n\n")),
        PAIRS.replace(".5", ".5f").replace('-', "−"),
        PAIRS.replace("\n0,0,1,", "\nx1,y1,r1,x2,y2,r2\n0,0,1,"),
    ] {
        assert_eq!(judged(&form, &options()).as_ref(), Ok(&want), "{form}");
    }
}

#[test]
fn a_doubtful_mark_is_settled_by_the_table_or_refused() {
    let table = |a: &str, b: &str| format!("x1;y1;r1;x2;y2;r2\n0;0;0;{a};0;0\n0;0;0;{b};0;0\n");
    let first_gap = |text: String, decimal| {
        let output = judged(&text, &Options { decimal, ..options() })?;
        Ok::<_, String>(output.lines().nth(1).unwrap().rsplit(',').next().unwrap().to_string())
    };
    assert_eq!(first_gap(table("1,234", "0,5"), None).unwrap(), "1.234");
    assert_eq!(first_gap(table("1.234", "7"), None).unwrap(), "1.234");
    assert_eq!(first_gap(table("1.234,5", "7"), None).unwrap(), "1234.5");
    assert_eq!(first_gap(table("1,234", "0.5"), Some(DecimalMark::Point)).unwrap(), "1234");
    assert_eq!(first_gap(table("1.234", "0,5"), Some(DecimalMark::Comma)).unwrap(), "1234");
    for (a, b) in [("1,234", "7"), ("1,234", "0.5"), ("1.234", "0,5")] {
        let fault = first_gap(table(a, b), None).unwrap_err();
        assert!(fault.contains("line 2, column x2") && fault.contains("ambiguous"), "{fault}");
    }
    assert!(first_gap(table("1.5", "7"), Some(DecimalMark::Comma)).is_err());
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    for (text, says) in [
        (String::new(), "empty"),
        ("1,2,3,4,5,6\n".into(), "no header"),
        (PAIRS.replace("y2", "yy2"), "no column y2 (the nearest is `yy2`)"),
        (PAIRS.replace("r2", "r2,R1"), "twice"),
        (PAIRS.replace("r2", "r2,epsilom"), "looks like `epsilon`"),
        (format!("{PAIRS}0,0,1,5,3,0,1\n"), "line 5: the row has 7 cells"),
        (format!("{PAIRS}0,0,1,3,0\n"), "line 5: r2 is missing"),
        (format!("{PAIRS}0,0,-1e-999,3,0,1\n"), "line 5, column r1"),
        (format!("{PAIRS}0,0,1,NaN,0,1\n"), "line 5, column x2"),
        (format!("{PAIRS}0,0,1,1e999,0,1\n"), "limit"),
        (format!("{PAIRS}\"0,0,1,3,0,1\n0,0,1,3,0,1\n"), "line 5: a quote"),
        (format!("{PAIRS}{}", ",".repeat(5000)), "limit"),
        ("x\n".repeat(MOST_ROWS + 2), "limit of 5,000,000 rows"),
    ] {
        let fault = judged(&text, &options()).unwrap_err();
        assert!(fault.contains(says), "{fault}");
    }
}

#[test]
fn a_row_of_units_or_of_totals_is_named_as_that() {
    let named = "name,x1,y1,r1,x2,y2,r2\na,0,0,1.5,3,0,1.5\nb,1,0,2.5,-0.5,0,1\n";
    for (text, says) in [
        (named.replace("\na,", "\n,m,m,m,m,m,m\na,"), "line 2: this is a row of units"),
        (named.replace("\na,", "\nunit,[m],[m],,[m],[m],\na,"), "line 2: this is a row of units"),
        (format!("{named}Total,1,0,4,2.5,0,2.5\n"), "line 4: this is a row of totals"),
        (format!("{named}\nMittelwert:,0.5,0,2,1.25,0,1.25\n"), "line 5: this is a row of totals"),
        (format!("{named},1,0,4,2.5,0,2.5\n"), "line 4: this is a row of totals"),
        (format!("{named}Grand total,,,4,,,2.5\n"), "line 4: this is a row of totals"),
        (format!("{PAIRS}Summe,0,5,5,0,3.5\n"), "line 5: this is a row of totals"),
        (format!("{named}c,NaN,NaN,NaN,NaN,NaN,NaN\n"), "not a finite number"),
    ] {
        let fault = judged(&text, &options()).unwrap_err();
        assert!(fault.contains(says), "{fault}");
    }
    let pair = judged(&format!("{named}total,7,0,1,9,0,1\n"), &options()).unwrap();
    assert!(pair.ends_with("total,7,0,1,9,0,1,touching,,0\n"));
}

#[test]
fn quoted_cells_keep_their_words_and_lines_are_counted_through_them() {
    let long = "é,".repeat(400);
    let text = format!(
        "x1,y1,r1,x2,y2,r2,a,b\r\n0,0,1,3,0,1, \" {long}\r\nend\" ,\"big\" one\r\n\r\n0,0,1,3,0,1,\"\","
    );
    let output = judged(&text, &options()).unwrap();
    assert!(
        output.contains(&format!(",\" {long}\r\nend\",\"\"\"big\"\" one\",separate")),
        "{output}"
    );
    assert!(output.ends_with("0,0,1,3,0,1,,,separate,,1\n"));
    assert!(judged(&format!("{text}\r\n0,0,x,3,0,1"), &options()).unwrap_err().contains("line 6"));
}

#[test]
fn text_stays_text_and_numbers_stay_numbers() {
    let text = "@id,x1,y1,r1,x2,y2,r2,a,b,c\n=1+1,-1f,0,1,3,0,1,-2e-3,-1+2,\"p, \"\"q\"\"\"\n";
    let want = "'=1+1,-1,0,1,3,0,1,-2e-3,'-1+2,\"p, \"\"q\"\"\",separate,,2\n";
    let output = judged(text, &options()).unwrap();
    assert!(output.starts_with("'@id,") && output.ends_with(want), "{output}");
}

#[test]
fn a_corner_is_not_rounded_on_its_way_to_a_centre() {
    // 0.1 + 0.7 / 2 is no float, but the second rectangle ends exactly where the first starts.
    let text = "x1,y1,w1,h1,x2,y2,w2,h2\n0.1,0,0.7,1,0,0,0.1,1\n";
    let output = judged(text, &Options { origin: Origin::Corner, ..options() }).unwrap();
    assert!(output.ends_with("touching,,0\n"), "{output}");
}

const LISTED: &str = "vertices1,r1,x2,y2,angle2,r2,vertices2
0 0 4 0 0 4,,,,,,2 2 5 5
-1 0 1 0,0.5,0,2,,1,
1.5 0,1.5,1,0,90,,0 0 1 0
";

/// The added cells of each row.
fn answers(text: &str, options: &Options) -> Result<Vec<String>, String> {
    let output = judged(text, options)?;
    let added = |line: &str| line.rsplitn(4, ',').take(3).collect::<Vec<_>>().join(" ");
    Ok(output.lines().skip(1).map(added).collect())
}

#[test]
fn vertices_make_points_segments_capsules_and_polygons() {
    let want = ["0  touching", "0.5  separate", "-1 2 contained"];
    for as_typed in [false, true] {
        for form in [
            LISTED.into(),
            LISTED.replace(',', ";").replace('.', ","),
            LISTED
                .replace("0 0 4 0 0 4", "\"0 0, 4.0f 0,  0 4\"")
                .replace("vertices1", "Vertices 1"),
            LISTED.replace("-1 0", "'−1\u{a0}0"),
        ] {
            assert_eq!(answers(&form, &Options { as_typed, ..options() }).unwrap(), want, "{form}");
        }
    }
    assert!(judged(LISTED, &options()).unwrap().contains("\n-1 0 1 0,"));
}

#[test]
fn vertices_have_three_truths_too() {
    let text = "vertices1,vertices2\n0 0 0.3 0.9 -1 1,0.1 0.3\n";
    let relation = |precision, as_typed| {
        answers(text, &Options { precision, as_typed, ..options() }).unwrap().remove(0)
    };
    assert_eq!(relation(Precision::F64, true), "0  touching");
    assert!(relation(Precision::F64, false).ends_with("separate"));
    assert!(relation(Precision::F32, false).ends_with("contained"));
}

#[test]
fn angles_as_typed_are_whole_quarter_turns_apart() {
    let text = "x1,y1,w1,h1,angle1,x2,y2,w2,h2,angle2\n0,0,2,1,30.1,0,0,1,2,-239.9\n";
    let found = answers(text, &Options { as_typed: true, ..options() });
    assert_eq!(found.unwrap(), ["-1 both touching"]);
}

#[test]
fn faulty_vertices_are_refused_with_their_cause() {
    for (cell, says) in [
        (
            "0 0 2 0 0.5 0.5 0 2,",
            "line 2, column vertices1: the outline turns the wrong way at vertex 3",
        ),
        ("0 0 1 0 1,", "holds 5 numbers"),
        ("0 0 1 0 0 1,0.5", "a polygon takes no radius"),
        ("0 0 1 1 2 2,", "no area"),
        ("0 0 1 1 2 4 3 9 4 16 5 25 6 36 7 49 8 64,", "3 to 8 vertices, not 9"),
        ("0 0 1 nan,", "`nan` is not a finite number"),
        ("(0 0) (1 0),", "parted by spaces"),
        ("\"0,0 3,0 3,3 0,3\",", "ambiguous"),
        (";,", "not 0"),
        (",", "or fill in vertices1"),
    ] {
        for as_typed in [false, true] {
            let text = LISTED.replace("0 0 4 0 0 4,", cell);
            let fault = judged(&text, &Options { as_typed, ..options() }).unwrap_err();
            assert!(fault.contains(says), "{fault}");
        }
    }
    let straight = LISTED.replace("0 0 4 0 0 4", "0 0 0.1 0.3 0.3 0.9 1 0");
    assert!(judged(&straight, &options()).unwrap_err().contains("stored as f64; --as-typed"));
    assert!(judged(&straight, &Options { as_typed: true, ..options() }).is_ok());
    for (from, to, says) in [
        ("r1", "w1", "w1 is given beside vertices1"),
        ("vertices2", "verticies2", "looks like `vertices2`"),
        ("angle2", "angel2", "looks like `angle2`"),
        ("r1", "VERTICES1", "twice"),
    ] {
        let fault = judged(&LISTED.replace(from, to), &options()).unwrap_err();
        assert!(fault.contains(says), "{fault}");
    }
}

#[test]
fn a_test_that_cannot_see_vertices_is_refused() {
    let text = "x1,y1,r1,vertices1,x2,y2,r2,hit\n0,0,1,,3,0,1,0\n0,0,1,0 0 2 0,3,0,1,1\n";
    let with = |test| judged(text, &Options { test: Some(Source::new(test)), ..options() });
    let formula = |text: &str| Text::Formula(text.into());
    let recipe = Text::Recipe(crate::lab::Recipe::named("intersects").unwrap());
    for blind in [recipe, formula("x2 - x1 <= r1 + r2 + hit"), formula("x2 < r2")] {
        assert!(with(blind).unwrap_err().contains("line 3: shape 1 is given by vertices1"));
    }
    assert!(with(formula("vertices1 > 0")).unwrap_err().contains("not defined"));
    assert!(with(formula("hit > 0")).unwrap().ends_with("overlapping,,-1,true\n"));
}

#[test]
#[ignore = "a long run"]
fn damaged_tables_are_judged_or_refused() {
    let pieces =
        [",", ";", "\t", "\n", "\r", "\"", " ", "-", ".", "e9", "e-400", "0x", "é", "#", "w1", "7"];
    let (mut rng, mut accepted) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for table in [PAIRS, LISTED].into_iter().cycle().take(30_000) {
        let mut text = table.to_string();
        for _ in 0..rng.random_range(1..4) {
            let at = text.floor_char_boundary(rng.random_range(0..text.len()));
            let end = text.ceil_char_boundary(at + rng.random_range(0..2));
            text.replace_range(at..end, pieces[rng.random_range(0..pieces.len())]);
        }
        match judged(&text, &Options { as_typed: rng.random(), ..options() }) {
            Ok(output) => {
                assert!(!output.contains("NaN"), "{text:?}");
                assert!(
                    csv::Reader::from_reader(output.as_bytes()).records().all(|row| row.is_ok())
                );
                accepted += 1;
            }
            Err(fault) => assert!(fault.contains("line "), "{text:?}: {fault}"),
        }
    }
    assert!(accepted > 500, "{accepted}");
}
