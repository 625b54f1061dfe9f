//! The same scene in each engine, on one thread at 60 Hz. The peers have nothing asleep.

use boxdd::{
    BodyBuilder, BodyType, Foundation, MotionLocks, Position, ShapeDef, SurfaceMaterial, Vec2,
    WorldBuilder, shapes,
};
use rapier2d::prelude as rapier;
use tangency::DVec2;
use tangency::sim::{Body, World};

use crate::support::{DT, Setup};

pub const NAMES: [&str; 3] = ["Tangency", "Box2D", "Rapier"];

pub trait Engine {
    fn step(&mut self);
    fn states(&mut self) -> Vec<State>;
}

/// Where a body is, and how it moves.
#[derive(Clone, Copy)]
pub struct State {
    pub position: DVec2,
    pub velocity: DVec2,
    /// Radians a second.
    pub spin: f64,
}

/// A peer that is `stiffer` has that many times its 4 sub-steps and the frequency of its contacts,
/// and finds its contacts afresh in each step. At 1 it is as it ships.
pub fn build(name: &str, setup: Setup, stiffer: u8) -> Box<dyn Engine> {
    match name {
        "Tangency" => Box::new(Ours { world: setup.into_world(), steps: 0 }),
        "Box2D" => Box::new(Box2d::new(&setup, stiffer).unwrap()),
        _ => Box::new(Rapier::new(&setup, stiffer)),
    }
}

/// The centres and half-sizes of four thick boxes around the scene.
fn walls(setup: &Setup) -> [([f32; 2], [f32; 2]); 4] {
    let [x, y] = (setup.corner / 2.0).as_vec2().to_array();
    [
        ([x, -5.0], [x + 10.0, 5.0]),
        ([x, 2.0 * y + 5.0], [x + 10.0, 5.0]),
        ([-5.0, y], [5.0, y]),
        ([2.0 * x + 5.0, y], [5.0, y]),
    ]
}

/// Gravity, friction and restitution.
fn laws(setup: &Setup) -> (f32, f32, f32) {
    if setup.heavy { (-10.0, 0.6, 0.0) } else { (0.0, 0.0, 1.0) }
}

struct Ours {
    world: World,
    steps: u32,
}

impl Engine for Ours {
    fn step(&mut self) {
        self.steps += 1;
        self.world.advance_to(f64::from(self.steps) * DT).unwrap();
    }

    fn states(&mut self) -> Vec<State> {
        let state = |body: Body| State {
            position: body.position(),
            velocity: body.velocity(),
            spin: body.spin().to_radians(),
        };
        self.world.bodies().map(state).collect()
    }
}

struct Box2d {
    world: boxdd::World,
    bodies: Vec<boxdd::BodyId>,
    sub_steps: i32,
}

impl Box2d {
    fn new(setup: &Setup, stiffer: u8) -> Result<Self, Box<dyn std::error::Error>> {
        let (foundation, (gravity, friction, restitution)) =
            (Foundation::initialize_default()?, laws(setup));
        let definition = WorldBuilder::from(foundation.world_def())
            .gravity(Vec2::new(0.0, gravity))
            .contact_hertz(30.0 * f32::from(stiffer))
            .enable_sleep(false);
        let mut world = foundation.create_world(definition.restitution_threshold(0.0).build()?)?;
        if stiffer > 1 {
            world.set_contact_recycle_distance(0.0)?;
        }
        let material =
            SurfaceMaterial::default().with_friction(friction)?.with_restitution(restitution)?;
        let of_area =
            |area: f32| ShapeDef::builder().density(1.0 / area).material(material).build();
        for ([x, y], [width, height]) in walls(setup) {
            let wall = world.create_body(
                BodyBuilder::from(foundation.body_def()).position(Position::new(x, y)).build()?,
            )?;
            world
                .body(wall)?
                .create_polygon(&of_area(1.0)?, &shapes::box_polygon(width, height)?)?;
        }
        let mut bodies = Vec::new();
        for body in &setup.bodies {
            let (position, velocity) = (body.position().as_vec2(), body.velocity().as_vec2());
            let definition = BodyBuilder::from(foundation.body_def())
                .body_type(BodyType::Dynamic)
                .position(Position::new(position.x, position.y));
            let definition = definition
                .linear_velocity(Vec2::new(velocity.x, velocity.y))
                .angular_velocity(body.spin().to_radians() as f32)
                .motion_locks(MotionLocks::new(false, false, !setup.rotation));
            let id = world.create_body(definition.build()?)?;
            match body.shape().size().map(|size| size.x as f32) {
                Some(side) => world.body(id)?.create_polygon(
                    &of_area(side * side)?,
                    &shapes::box_polygon(side / 2.0, side / 2.0)?,
                )?,
                None => world.body(id)?.create_circle(
                    &of_area(std::f32::consts::FRAC_PI_4)?,
                    &shapes::circle(Vec2::new(0.0, 0.0), 0.5)?,
                )?,
            };
            bodies.push(id);
        }
        Ok(Self { world, bodies, sub_steps: 4 * i32::from(stiffer) })
    }
}

impl Engine for Box2d {
    fn step(&mut self) {
        let _ = self.world.step(DT as f32, self.sub_steps).unwrap();
    }

    fn states(&mut self) -> Vec<State> {
        let state = |&id| {
            let body = self.world.body(id).unwrap();
            let (p, v) = (body.position().unwrap(), body.linear_velocity().unwrap());
            State {
                position: DVec2::new(p.x.into(), p.y.into()),
                velocity: DVec2::new(v.x.into(), v.y.into()),
                spin: body.angular_velocity().unwrap().into(),
            }
        };
        self.bodies.iter().map(state).collect()
    }
}

struct Rapier {
    world: rapier::PhysicsWorld,
    bodies: Vec<rapier::RigidBodyHandle>,
}

impl Rapier {
    fn new(setup: &Setup, stiffer: u8) -> Self {
        let (mut world, (gravity, friction, restitution)) =
            (rapier::PhysicsWorld::new(), laws(setup));
        world.gravity = rapier::Vector::new(0.0, gravity);
        let tuning = &mut world.integration_parameters;
        tuning.num_solver_iterations *= usize::from(stiffer);
        tuning.contact_softness.natural_frequency *= f32::from(stiffer);
        tuning.static_contact_softness.natural_frequency *= f32::from(stiffer);
        tuning.contact_recycling &= stiffer == 1;
        let surface = |collider: rapier::ColliderBuilder| {
            collider.friction(friction).restitution(restitution)
        };
        for (centre, [width, height]) in walls(setup) {
            world.insert(
                rapier::RigidBodyBuilder::fixed().translation(centre.into()),
                surface(rapier::ColliderBuilder::cuboid(width, height)),
            );
        }
        let mut bodies = Vec::new();
        for body in &setup.bodies {
            let [position, velocity] = [body.position(), body.velocity()]
                .map(|v| rapier::Vector::from(v.as_vec2().to_array()));
            let rigid = rapier::RigidBodyBuilder::dynamic()
                .translation(position)
                .linvel(velocity)
                .angvel(body.spin().to_radians() as f32)
                .can_sleep(false);
            let half = body.shape().size().map(|size| size.x as f32 / 2.0);
            let collider = half.map_or(rapier::ColliderBuilder::ball(0.5), |half| {
                rapier::ColliderBuilder::cuboid(half, half)
            });
            bodies.push(
                world
                    .insert(
                        if setup.rotation { rigid } else { rigid.lock_rotations() },
                        surface(collider).mass(1.0),
                    )
                    .0,
            );
        }
        Self { world, bodies }
    }
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn states(&mut self) -> Vec<State> {
        let wide = |v: rapier::Vector| DVec2::new(v.x.into(), v.y.into());
        self.bodies
            .iter()
            .map(|&handle| &self.world.bodies[handle])
            .map(|body| State {
                position: wide(body.translation()),
                velocity: wide(body.linvel()),
                spin: body.angvel().into(),
            })
            .collect()
    }
}
