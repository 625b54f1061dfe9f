//! Reading `[[joint]]`, `[[push]]` and `[[burst]]`.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use glam::DVec2;

use super::Content;
use super::refusals::{VECTOR, checked};
use crate::document::{Fields, Reference, Refusal, same_word};
use crate::sim::{Anchor, Body, Burst, Joint, JointKind, Mechanism, Poses, Push, limits};
use crate::text::{excerpt, nearest_word};

pub(super) const TABLES: [&str; 3] = ["joint", "push", "burst"];
const JOINT_KEYS: &[&str] = &["kind", "bodies", "points", "length", "stiffness", "damping"];
const PUSH_KEYS: &[&str] = &["body", "force", "from", "until"];
const BURST_KEYS: &[&str] = &["bodies", "time", "energy", "direction"];

/// The bodies by their names. The list is made when it is first needed.
pub(super) struct Names<'a> {
    bodies: &'a [Body],
    indices: OnceCell<BTreeMap<&'a str, Vec<usize>>>,
}

impl<'a> Names<'a> {
    pub fn of(bodies: &'a [Body]) -> Self {
        Self { bodies, indices: OnceCell::new() }
    }

    fn indices(&self) -> &BTreeMap<&'a str, Vec<usize>> {
        self.indices.get_or_init(|| {
            let mut indices = BTreeMap::<_, Vec<_>>::new();
            for (index, body) in self.bodies.iter().enumerate() {
                body.name()
                    .into_iter()
                    .for_each(|name| indices.entry(name).or_default().push(index));
            }
            indices
        })
    }

    /// A body's name, if no other has it.
    pub fn unique(&self, index: usize) -> Option<&'a str> {
        self.bodies[index].name().filter(|name| self.indices()[name].len() == 1)
    }

    /// The index of a body, or else the rest of a sentence that begins with the key.
    fn find(&self, reference: Reference) -> Result<usize, String> {
        let (count, indices) = (self.bodies.len(), self.indices());
        let name = match reference {
            Reference::Name(name) => name,
            Reference::Number(number) if (1..=count as u64).contains(&number) => {
                return Ok(number as usize - 1);
            }
            Reference::Number(number) => {
                return Err(format!(
                    "names body {number}, but they are numbered from 1 to {count}"
                ));
            }
        };
        let found = indices.get(name).cloned().unwrap_or_else(|| {
            let alike = indices.iter().filter(|(own, _)| same_word(name, own.trim()));
            alike.flat_map(|(_, found)| found).copied().collect()
        });
        let typed = excerpt(name);
        match (&found[..], nearest_word(name, indices.keys().copied())) {
            ([index], _) => Ok(*index),
            ([], Some(nearest)) => Err(format!(
                "names \"{typed}\", but no body has that name; did you mean \"{}\"?",
                excerpt(nearest)
            )),
            ([], None) => Err(format!(
                "names \"{typed}\", but no body has a name; give one that name, or use its number"
            )),
            _ => Err(format!(
                "names \"{typed}\", but {} bodies have that name; rename one, or use its number",
                found.len()
            )),
        }
    }
}

pub(super) struct Reader<'a> {
    names: Names<'a>,
    poses: Poses<'a>,
    mechanism: Mechanism,
}

impl<'a> Reader<'a> {
    pub fn new(bodies: &'a [Body]) -> Self {
        let (names, poses) = (Names::of(bodies), Poses::at_start(bodies));
        Self { names, poses, mechanism: Mechanism::default() }
    }

    pub fn finish(self) -> Mechanism {
        self.mechanism.fitted(self.poses)
    }

    /// Reads the tables of one section, and says what the last of them is.
    pub fn read(&mut self, root: &Fields) -> Result<Content, Refusal> {
        let mut content = Content::Other;
        for fields in root.tables("joint", "a joint", JOINT_KEYS)? {
            let index = self.mechanism.joints.len();
            let joint = Joint { origin: Some(index as u32), ..self.joint(&fields)? };
            checked(&fields, limits::check_joint(&joint, self.poses))?;
            self.mechanism.joints.push(joint);
            content = Content::Mechanism("joint", index);
        }
        for fields in root.tables("push", "a push", PUSH_KEYS)? {
            let index = self.mechanism.pushes.len();
            let push = Push { origin: Some(index as u32), ..self.push(&fields)? };
            checked(&fields, limits::check_push(&push, self.poses))?;
            self.mechanism.pushes.push(push);
            content = Content::Mechanism("push", index);
        }
        for fields in root.tables("burst", "a burst", BURST_KEYS)? {
            let index = self.mechanism.bursts.len();
            let burst = Burst { origin: Some(index as u32), ..self.burst(&fields)? };
            checked(&fields, limits::check_burst(&burst, self.poses))?;
            self.mechanism.bursts.push(burst);
            content = Content::Mechanism("burst", index);
        }
        Ok(content)
    }

    fn bodies(&self, fields: &Fields, key: &str, example: &str) -> Result<Vec<usize>, Refusal> {
        let named = fields.required(key, fields.references(key)?, example)?;
        named
            .into_iter()
            .map(|it| self.names.find(it).map_err(|why| fields.fault(key, why)))
            .collect()
    }

    fn joint(&self, fields: &Fields) -> Result<Joint, Refusal> {
        let kind = fields.required("kind", fields.choice("kind", &JointKind::NAMED)?, "\"rod\"")?;
        let (first, second) = match self.bodies(fields, "bodies", "[1, 2]")?[..] {
            [only] => (only, None),
            [first, second] => (first, Some(second)),
            _ => return Err(fields.fault("bodies", "must be one body, or two")),
        };
        let is_spring = kind == JointKind::Spring;
        let idle = [
            ("points", kind != JointKind::Weld),
            ("length", kind.has_length()),
            ("stiffness", is_spring),
            ("damping", is_spring),
        ];
        if let Some((key, _)) = idle.iter().find(|(key, applies)| !applies && fields.has(key)) {
            return Err(
                fields.fault(key, format!("means nothing for a {}; take it out", kind.name()))
            );
        }

        let centroid = |index: usize| self.poses.frame(index).0;
        let typed = match fields.numbers("points", VECTOR) {
            Ok(Some(point)) => Some(vec![point]),
            _ => fields.points("points")?,
        };
        let points = match (typed.as_deref(), kind.has_length(), second) {
            (Some(&[a, b]), true, _) => [a.into(), b.into()],
            (Some(&[pin]), false, _) => [DVec2::from(pin); 2],
            (None, true, Some(second)) => [first, second].map(centroid),
            (None, false, _) => [centroid(first); 2],
            (_, true, _) => {
                let problem =
                    "must be two points, [[x, y], [x, y]]: where each end is at the start";
                return Err(fields.fault("points", problem));
            }
            (_, false, _) => {
                return Err(fields.fault("points", "of a pivot must be one point, [[x, y]]"));
            }
        };
        let stiffness = match is_spring {
            true => fields.required("stiffness", fields.number("stiffness")?, "100")?,
            false => 0.0,
        };
        let [a, b] =
            [(0, Some(first)), (1, second)].map(|(k, on)| Anchor::at(points[k], on, self.poses));
        Ok(Joint {
            length: fields.number("length")?,
            stiffness,
            damping: fields.number("damping")?.unwrap_or_default(),
            ..Joint::new(kind, a, b)
        })
    }

    fn push(&self, fields: &Fields) -> Result<Push, Refusal> {
        let [body] = self.bodies(fields, "body", "1")?[..] else {
            return Err(fields.fault("body", "must be one body; give each a [[push]] of its own"));
        };
        let force = fields.required("force", fields.numbers("force", VECTOR)?, "[10, 0]")?;
        let from = fields.number("from")?.unwrap_or_default();
        Ok(Push::new(body, force.into())
            .during(from, fields.number("until")?.unwrap_or(f64::INFINITY)))
    }

    fn burst(&self, fields: &Fields) -> Result<Burst, Refusal> {
        let [first, second] = self.bodies(fields, "bodies", "[1, 2]")?[..] else {
            return Err(fields.fault("bodies", "must be two different bodies"));
        };
        let time = fields.number("time")?.unwrap_or_default();
        let energy = fields.required("energy", fields.number("energy")?, "100")?;
        Ok(Burst {
            direction: fields.number("direction")?,
            ..Burst::new([first, second], time, energy)
        })
    }
}
