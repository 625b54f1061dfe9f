//! Sends egui's meshes and the canvas's sprites to the graphics card.

use std::any::Any;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use egui::epaint::{ImageDelta, Mesh, Primitive};
use egui::{
    ClippedPrimitive, Color32, ColorImage, ImageData, Rect, TextureFilter, TexturesDelta, Vec2,
};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType,
    BufferUsage, Equation, FilterMode, MipmapFilterMode, PassAction, Pipeline, PipelineParams,
    RenderPass, RenderingBackend, ShaderMeta, ShaderSource, TextureId, TextureParams,
    UniformBlockLayout, UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat,
    VertexStep,
};

use super::sprites::{PolygonSprite, Sprite, Sprites};

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../assets/shaders/", $name))
    };
}

type Graphics<'a> = &'a mut dyn RenderingBackend;

/// The corners of a sprite's quad, and its two triangles.
const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
const TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// A buffer that is filled at most once a frame, and grows to fit. Some drivers wait for the card
/// when one that has been drawn from is filled again.
#[derive(Default)]
struct Stream(Option<BufferId>);

impl Stream {
    fn fill<T>(&mut self, graphics: Graphics, kind: BufferType, items: &[T]) -> BufferId {
        if let Some(small) = self.0.take_if(|&mut b| graphics.buffer_size(b) < size_of_val(items)) {
            graphics.delete_buffer(small);
        }
        let buffer = *self.0.get_or_insert_with(|| {
            let room = BufferSource::empty::<T>(items.len().next_power_of_two());
            graphics.new_buffer(kind, BufferUsage::Stream, room)
        });
        graphics.buffer_update(buffer, BufferSource::slice(items));
        buffer
    }
}

/// Vertices, and the indices of their triangles.
#[derive(Default)]
struct Triangles {
    vertices: Stream,
    indices: Stream,
}

impl Triangles {
    fn fill<T>(&mut self, graphics: Graphics, vertices: &[T], indices: &[u32]) {
        self.vertices.fill(graphics, BufferType::VertexBuffer, vertices);
        self.indices.fill(graphics, BufferType::IndexBuffer, indices);
    }

    fn buffers(&self) -> Option<(BufferId, BufferId)> {
        self.vertices.0.zip(self.indices.0)
    }
}

/// One call to the graphics card.
enum Draw {
    /// A stretch of the meshes' indices.
    Mesh(TextureId, Range<usize>),
    /// So many shapes, from a buffer of their own, and their shift.
    Shapes(Pipeline, BufferId, usize, Vec2),
}

pub struct Painter {
    mesh_pipeline: Pipeline,
    sprite_pipeline: Pipeline,
    polygon_pipeline: Pipeline,
    /// OpenGL 2 has no instancing. There each shape has a quad of its own, and is repeated for
    /// each corner of it.
    has_instancing: bool,
    meshes: Triangles,
    quads: Triangles,
    quad_count: usize,
    /// Miniquad cannot draw from the middle of a buffer of instances, so each call has its own. It
    /// stands with the list that it holds, which need not be sent twice.
    shapes: Vec<(Stream, Option<Weak<dyn Any + Send + Sync>>)>,
    /// The frame that was last uploaded, with the rectangle that clips each call.
    draws: Vec<(Rect, Draw)>,
    textures: HashMap<egui::TextureId, TextureId>,
}

fn pipeline(
    graphics: Graphics,
    [vertex, fragment]: [&str; 2],
    images: &[&str],
    buffers: &[BufferLayout],
    attributes: &[VertexAttribute],
) -> Pipeline {
    let uniforms = vec![
        UniformDesc::new("screen", UniformType::Float2),
        UniformDesc::new("scale", UniformType::Float1),
        UniformDesc::new("shift", UniformType::Float2),
    ];
    let meta = ShaderMeta {
        images: images.iter().map(ToString::to_string).collect(),
        uniforms: UniformBlockLayout { uniforms },
    };
    let shader = graphics
        .new_shader(ShaderSource::Glsl { vertex, fragment }, meta)
        .expect("the built-in shaders are valid GLSL 100");
    // Colours have their alpha multiplied in, so an opaque frame stays opaque.
    let over = BlendState::new(
        Equation::Add,
        BlendFactor::One,
        BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
    );
    graphics.new_pipeline(
        buffers,
        attributes,
        shader,
        PipelineParams { color_blend: Some(over), ..Default::default() },
    )
}

/// A pipeline that draws a quad for each shape, whose fields are `outline` and then a `Paint`.
fn shape_pipeline(
    graphics: Graphics,
    shaders: [&str; 2],
    outline: &[(&'static str, VertexFormat)],
) -> Pipeline {
    let paint = [
        ("width", VertexFormat::Float1),
        ("fill_in", VertexFormat::Byte4),
        ("line_in", VertexFormat::Byte4),
        ("marks", VertexFormat::Byte4),
    ];
    let fields = outline.iter().chain(&paint);
    let mut attributes = vec![VertexAttribute::with_buffer("corner", VertexFormat::Float2, 0)];
    attributes.extend(fields.map(|&(name, format)| VertexAttribute::with_buffer(name, format, 1)));
    let has_instancing = graphics.info().features.instancing;
    let step_func = if has_instancing { VertexStep::PerInstance } else { VertexStep::PerVertex };
    let each = BufferLayout { step_func, ..Default::default() };
    pipeline(graphics, shaders, &[], &[BufferLayout::default(), each], &attributes)
}

impl Painter {
    pub fn new(graphics: Graphics) -> Self {
        let mesh_pipeline = pipeline(
            graphics,
            [shader!("mesh.vert"), shader!("mesh.frag")],
            &["image"],
            &[BufferLayout::default()],
            &[
                VertexAttribute::new("position", VertexFormat::Float2),
                VertexAttribute::new("uv_in", VertexFormat::Float2),
                VertexAttribute::new("colour_in", VertexFormat::Byte4),
            ],
        );
        let sprite_pipeline = shape_pipeline(
            graphics,
            [shader!("sprite.vert"), concat!(shader!("look.glsl"), shader!("sprite.frag"))],
            &[("place", VertexFormat::Float4), ("form", VertexFormat::Float3)],
        );
        let [place, ab, cd, ef, gh] =
            ["place", "ab_in", "cd_in", "ef_in", "gh_in"].map(|name| (name, VertexFormat::Float4));
        let polygon_pipeline = shape_pipeline(
            graphics,
            [shader!("polygon.vert"), concat!(shader!("look.glsl"), shader!("polygon.frag"))],
            &[place, ab, cd, ef, gh, ("radius_in", VertexFormat::Float1)],
        );
        Self {
            mesh_pipeline,
            sprite_pipeline,
            polygon_pipeline,
            has_instancing: graphics.info().features.instancing,
            meshes: Triangles::default(),
            quads: Triangles::default(),
            quad_count: 0,
            shapes: Vec::new(),
            draws: Vec::new(),
            textures: HashMap::new(),
        }
    }

    pub fn update_textures(&mut self, graphics: Graphics, delta: &mut TexturesDelta) {
        for (id, changes) in delta.set.drain() {
            changes.iter().for_each(|change| self.update_texture(graphics, id, change));
        }
        for texture in delta.free.drain().filter_map(|id| self.textures.remove(&id)) {
            graphics.delete_texture(texture);
        }
    }

    fn update_texture(&mut self, graphics: Graphics, id: egui::TextureId, change: &ImageDelta) {
        let ImageData::Color(image) = &change.image;
        let [width, height] = image.resolution();
        if let (Some([x, y]), Some(&texture)) = (change.pos, self.textures.get(&id)) {
            let [x, y, width, height] = [x, y, width, height].map(|n| n as i32);
            return graphics.texture_update_part(texture, x, y, width, height, image.as_raw());
        }
        let texture = graphics.new_texture_from_rgba8(width as u16, height as u16, image.as_raw());
        if change.options.magnification == TextureFilter::Nearest {
            graphics.texture_set_filter(texture, FilterMode::Nearest, MipmapFilterMode::None);
        }
        if let Some(old) = self.textures.insert(id, texture) {
            graphics.delete_texture(old);
        }
    }

    /// Sends a frame to the card, where it stays for [`Painter::paint`] to draw as often as need be.
    pub fn upload(&mut self, graphics: Graphics, primitives: &[ClippedPrimitive]) {
        let (mut all, mut streams) = (Mesh::default(), 0);
        self.draws.clear();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let draw = match primitive {
                Primitive::Mesh(mesh) => {
                    let Some(&texture) = self.textures.get(&mesh.texture_id) else { continue };
                    let (first, base) = (all.indices.len(), all.vertices.len() as u32);
                    all.vertices.extend_from_slice(&mesh.vertices);
                    all.indices.extend(mesh.indices.iter().map(|index| base + index));
                    Draw::Mesh(texture, first..all.indices.len())
                }
                Primitive::Clear(_) => continue,
                Primitive::Callback(callback) => {
                    let shapes = &callback.callback;
                    streams += 1;
                    if let Some(sprites) = shapes.downcast_ref::<Sprites<Sprite>>() {
                        self.upload_shapes(graphics, self.sprite_pipeline, streams - 1, sprites)
                    } else if let Some(polygons) = shapes.downcast_ref::<Sprites<PolygonSprite>>() {
                        self.upload_shapes(graphics, self.polygon_pipeline, streams - 1, polygons)
                    } else {
                        continue;
                    }
                }
            };
            self.draws.push((*clip_rect, draw));
        }
        self.meshes.fill(graphics, &all.vertices, &all.indices);
    }

    fn upload_shapes<S: Copy + Send + Sync + 'static>(
        &mut self,
        graphics: Graphics,
        pipeline: Pipeline,
        stream: usize,
        Sprites { list: shapes, shift }: &Sprites<S>,
    ) -> Draw {
        let quads = if self.has_instancing { 1 } else { shapes.len().next_power_of_two() };
        if quads > self.quad_count {
            let indices =
                (0..quads as u32).flat_map(|quad| TRIANGLES.map(|index| 4 * quad + index));
            self.quads.fill(graphics, &CORNERS.repeat(quads), &indices.collect::<Vec<_>>());
            self.quad_count = quads;
        }
        self.shapes.resize_with(self.shapes.len().max(stream + 1), Default::default);
        let ((stream, held), kind) = (&mut self.shapes[stream], BufferType::VertexBuffer);
        let list = Arc::downgrade(shapes) as Weak<dyn Any + Send + Sync>;
        let is_there = held.replace(list.clone()).is_some_and(|held| held.ptr_eq(&list));
        let buffer = match stream.0 {
            Some(buffer) if is_there => buffer,
            _ if self.has_instancing => stream.fill(graphics, kind, shapes),
            _ => stream.fill(graphics, kind, &shapes.iter().map(|&it| [it; 4]).collect::<Vec<_>>()),
        };
        Draw::Shapes(pipeline, buffer, shapes.len(), *shift)
    }

    /// Draws the frame at `size` pixels, to the window if there is no `target`.
    pub fn paint(
        &self,
        graphics: Graphics,
        target: Option<RenderPass>,
        size: [u32; 2],
        scale: f32,
    ) {
        let start =
            target.map_or(PassAction::Nothing, |_| PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
        graphics.begin_pass(target, start);
        for (clip_rect, draw) in &self.draws {
            let (indices, instances, shift) =
                match (draw, self.meshes.buffers(), self.quads.buffers()) {
                    (Draw::Mesh(texture, stretch), Some((vertices, indices)), _) => {
                        graphics.apply_pipeline(&self.mesh_pipeline);
                        graphics.apply_bindings_from_slice(&[vertices], indices, &[*texture]);
                        (stretch.clone(), 1, Vec2::ZERO)
                    }
                    (
                        &Draw::Shapes(pipeline, shapes, count, shift),
                        _,
                        Some((corners, indices)),
                    ) => {
                        graphics.apply_pipeline(&pipeline);
                        graphics.apply_bindings_from_slice(&[corners, shapes], indices, &[]);
                        let (quads, instances) =
                            if self.has_instancing { (1, count) } else { (count, 1) };
                        (0..quads * TRIANGLES.len(), instances, shift)
                    }
                    _ => continue,
                };
            let clip = egui::epaint::ViewportInPixels::from_points(clip_rect, scale, size);
            graphics.apply_scissor_rect(
                clip.left_px,
                clip.from_bottom_px,
                clip.width_px,
                clip.height_px,
            );
            let uniforms = [size[0] as f32, size[1] as f32, scale, shift.x, shift.y];
            graphics.apply_uniforms(UniformsSource::table(&uniforms));
            graphics.draw(indices.start as i32, indices.len() as i32, instances as i32);
        }
        graphics.apply_scissor_rect(0, 0, size[0] as i32, size[1] as i32);
        graphics.end_render_pass();
    }

    /// Draws the frame off screen, so that the picture is whole even if the window is not.
    pub fn picture(&self, graphics: Graphics, size: [u32; 2], scale: f32) -> ColorImage {
        let texture = graphics.new_render_texture(TextureParams {
            width: size[0],
            height: size[1],
            ..Default::default()
        });
        let pass = graphics.new_render_pass(texture, None);
        self.paint(graphics, Some(pass), size, scale);
        let size = size.map(|side| side as usize);
        let mut bytes = vec![0; size[0] * size[1] * 4];
        graphics.texture_read_pixels(texture, &mut bytes);
        graphics.delete_render_pass(pass);
        let top_down = bytes.as_chunks::<4>().0.chunks(size[0]).rev().flatten();
        ColorImage::new(size, top_down.map(|&[r, g, b, _]| Color32::from_rgb(r, g, b)).collect())
    }
}
