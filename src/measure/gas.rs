//! The temperature of a gas, and its pressure on the walls.
//!
//! In the plane a particle has two ways to move, each with ½kT on average, so kT is the mean of
//! ½mv². Pressure is force over length: the impulse that the walls took, for each second and each
//! metre of wall. An ideal gas has PA = NkT, and discs that take up room press harder.

use std::f64::consts::{PI, TAU};

use crate::scene::colour::Colour;
use crate::sim::{Kind, WallTally, World};

/// A body with more than so many times the mean radius is a piston or a grain, not a particle.
const LARGEST_PARTICLE: f64 = 4.0;
/// With more colours than this, the particles are taken as one kind.
const MOST_SPECIES: usize = 6;

/// The indices of the bodies that make up the gas.
pub(crate) fn particles(world: &World) -> impl Iterator<Item = usize> + Clone + '_ {
    let bodies = world.initial_bodies().iter().enumerate();
    let moving = bodies.filter(|(_, body)| body.kind == Kind::Dynamic);
    let sizes = moving.map(|(index, _)| (index, radius(world, index)));
    let (count, sum) = sizes.clone().fold((0.0, 0.0), |(n, sum), (_, size)| (n + 1.0, sum + size));
    sizes.filter(move |&(_, size)| size * count <= LARGEST_PARTICLE * sum).map(|(index, _)| index)
}

fn radius(world: &World, index: usize) -> f64 {
    let shape = &world.initial_bodies()[index].shape;
    shape.circle_radius().unwrap_or_else(|| shape.expand().centroid_radius())
}

/// The particles of one colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Species {
    pub colour: Option<Colour>,
    pub count: usize,
    /// Of moving along.
    energy: f64,
}

impl Species {
    /// kT, in joules.
    pub fn temperature(&self) -> f64 {
        self.energy / self.count as f64
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Gas {
    /// In the order in which the colours first appear.
    pub species: Vec<Species>,
    pub mean_radius: f64,
}

impl Gas {
    pub fn of(world: &World) -> Self {
        let (mut gas, mut has_colours) = (Self::default(), true);
        for index in particles(world) {
            let body = &world.initial_bodies()[index];
            let colour = body.colour.filter(|_| has_colours);
            let energy = body.mass() * world.motions()[index].velocity.length_squared() / 2.0;
            match gas.species.iter_mut().find(|species| species.colour == colour) {
                Some(species) => {
                    species.count += 1;
                    species.energy += energy;
                }
                None => gas.species.push(Species { colour, count: 1, energy }),
            }
            if gas.species.len() > MOST_SPECIES {
                (gas.species, has_colours) = (vec![gas.whole()], false);
            }
            gas.mean_radius += radius(world, index);
        }
        gas.mean_radius /= gas.whole().count.max(1) as f64;
        gas
    }

    /// All the particles, as one kind.
    pub fn whole(&self) -> Species {
        let count = self.species.iter().map(|species| species.count).sum();
        Species { colour: None, count, energy: self.species.iter().map(|it| it.energy).sum() }
    }

    /// NkT/A.
    pub fn ideal_pressure(&self, container: Container) -> f64 {
        self.whole().energy / container.area
    }
}

/// The room that the particles' centres have, which is a radius short of each wall. Measured so,
/// a thin gas has PA = NkT in a box of any size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Container {
    pub area: f64,
    pub perimeter: f64,
}

impl Container {
    /// There is none without walls, or where the walls and the arena cut each other.
    pub fn of(world: &World, gas: &Gas) -> Option<Self> {
        let (settings, margin) = (world.settings(), gas.mean_radius);
        let round = settings
            .arena
            .filter(|arena| settings.walls.is_none_or(|walls| walls.holds(&arena.bounds())));
        if let Some(arena) = round {
            let radius = Some(arena.radius - margin).filter(|&radius| radius > 0.0)?;
            return Some(Self { area: PI * radius * radius, perimeter: TAU * radius });
        }
        let walls = settings.walls.filter(|walls| {
            settings.arena.is_none_or(|arena| {
                let corner = (arena.centre - walls.min).max(walls.max - arena.centre);
                corner.length() <= arena.radius
            })
        })?;
        let size = Some(walls.size() - 2.0 * margin).filter(|size| size.min_element() > 0.0)?;
        Some(Self { area: size.x * size.y, perimeter: 2.0 * (size.x + size.y) })
    }
}

/// The mean over the whole wall and a stretch of time, in newtons a metre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pressure {
    pub value: f64,
    pub hits: u64,
}

impl Pressure {
    /// From the walls' tally at two times. There is none if no time lies between them.
    pub fn between(
        (start, before): (f64, WallTally),
        (end, after): (f64, WallTally),
        container: Container,
    ) -> Option<Self> {
        let hits = after.hits.checked_sub(before.hits).filter(|_| end > start)?;
        let value = (after.impulse - before.impulse) / (end - start) / container.perimeter;
        Some(Self { value, hits })
    }

    pub fn since_the_start(world: &World, gas: &Gas) -> Option<Self> {
        let now = (world.time(), world.wall_tally());
        Self::between((0.0, WallTally::default()), now, Container::of(world, gas)?)
    }

    /// The standard error, if the hits come at random. The speeds at which a gas meets a wall have
    /// a mean square 4/π times their squared mean.
    pub fn uncertainty(&self) -> f64 {
        self.value * (4.0 / PI / self.hits.max(1) as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    /// PA/NkT of discs of radius 0.5 inside a `wall`, once they have forgotten how they started.
    fn measured(count: usize, wall: &str, half: f64, collide: bool, hits: u64) -> f64 {
        let text = format!(
            "format = 1\n[world]\n{wall}\ncollide = {collide}\n[[fill]]\ncount = {count}
            area = [-{half}, -{half}, {half}, {half}]\nshape = 'circle'\nradius = 0.5\nspeed = 1"
        );
        let mut world = Scene::parse(&text).unwrap().world();
        world.advance_to(40.0).unwrap();
        let start = (world.time(), world.wall_tally());
        while world.wall_tally().hits < start.1.hits + hits {
            world.advance_to(world.time() + 10.0).unwrap();
        }
        let (gas, end) = (Gas::of(&world), (world.time(), world.wall_tally()));
        let container = Container::of(&world, &gas).unwrap();
        Pressure::between(start, end, container).unwrap().value / gas.ideal_pressure(container)
    }

    /// The values are for the bulk, from Kolafa and Rottner, Molecular Physics 104 (2006).
    #[test]
    #[ignore = "a long run"]
    fn a_disc_gas_presses_as_the_equation_of_state_of_hard_discs_says() {
        for (area_fraction, wanted) in [(0.1, 1.236), (0.3, 2.063)] {
            let half = (4000.0 * PI * 0.25 / area_fraction).sqrt() / 2.0;
            let walls = format!("walls = [-{half}, -{half}, {half}, {half}]");
            let found = measured(4000, &walls, half, true, 40_000);
            println!("{found} for {wanted}");
            assert!((found / wanted - 1.0).abs() < 0.02, "{found} for {wanted}");
        }
    }

    #[test]
    fn discs_that_pass_through_each_other_are_an_ideal_gas_even_in_a_small_box() {
        for wall in ["walls = [-5, -5, 5, 5]", "arena = [0, 0, 5]"] {
            let found = measured(20, wall, 5.0, false, 5000);
            assert!((found - 1.0).abs() < 0.005, "{found} in {wall}");
        }
    }

    #[test]
    fn each_colour_has_its_temperature_and_a_piston_is_no_particle() {
        let fill = |colour, speed| {
            format!(
                "[[fill]]\ncount = 50\narea = [-9, -9, 9, 0]\nshape = 'circle'\nradius = 0.1
                mass = 2\nspeed = {speed}\ncolour = '{colour}'\n"
            )
        };
        let piston =
            "[[body]]\nshape = 'rect'\nsize = [18, 1]\nposition = [0, 5]\nvelocity = [0, 9]";
        let text = format!("format = 1\n{piston}\n{}{}", fill("red", 3), fill("blue", 1));
        let world = Scene::parse(&text).unwrap().world();
        let gas = Gas::of(&world);
        let found = gas.species.iter().map(|it| (it.count, (it.temperature() * 1e9).round()));
        assert_eq!(found.collect::<Vec<_>>(), [(50, 9e9), (50, 1e9)]);
        assert_eq!(Container::of(&world, &gas), None);
    }
}
