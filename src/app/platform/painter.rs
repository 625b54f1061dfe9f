//! Sends egui's meshes and the canvas's sprites to the graphics card.

use std::collections::HashMap;

use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, Color32, ColorImage, ImageData, TextureFilter, TexturesDelta};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType,
    BufferUsage, Equation, FilterMode, MipmapFilterMode, PassAction, Pipeline, PipelineParams,
    RenderPass, RenderingBackend, ShaderMeta, ShaderSource, TextureId, TextureParams,
    UniformBlockLayout, UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat,
    VertexStep,
};

use super::sprites::{PolygonSprite, Sprite};

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../assets/shaders/", $name))
    };
}

type Graphics<'a> = &'a mut dyn RenderingBackend;

/// A buffer that is refilled for each draw, and grows to fit.
struct Stream {
    kind: BufferType,
    buffer: Option<BufferId>,
}

impl Stream {
    fn fill<T>(&mut self, graphics: Graphics, items: &[T]) -> BufferId {
        if let Some(small) =
            self.buffer.take_if(|&mut b| graphics.buffer_size(b) < size_of_val(items))
        {
            graphics.delete_buffer(small);
        }
        let buffer = *self.buffer.get_or_insert_with(|| {
            let room = BufferSource::empty::<T>(items.len().next_power_of_two());
            graphics.new_buffer(self.kind, BufferUsage::Stream, room)
        });
        graphics.buffer_update(buffer, BufferSource::slice(items));
        buffer
    }
}

pub struct Painter {
    meshes: Pipeline,
    sprites: Pipeline,
    polygons: Pipeline,
    quad: (BufferId, BufferId),
    vertices: Stream,
    indices: Stream,
    instances: Stream,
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
fn instanced(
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
    let each = BufferLayout { step_func: VertexStep::PerInstance, ..Default::default() };
    pipeline(graphics, shaders, &[], &[BufferLayout::default(), each], &attributes)
}

impl Painter {
    pub fn new(graphics: Graphics) -> Self {
        let meshes = pipeline(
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
        let sprites = instanced(
            graphics,
            [shader!("sprite.vert"), concat!(shader!("look.glsl"), shader!("sprite.frag"))],
            &[("place", VertexFormat::Float4), ("form", VertexFormat::Float3)],
        );
        let [place, ab, cd, ef, gh] =
            ["place", "ab_in", "cd_in", "ef_in", "gh_in"].map(|name| (name, VertexFormat::Float4));
        let polygons = instanced(
            graphics,
            [shader!("polygon.vert"), concat!(shader!("look.glsl"), shader!("polygon.frag"))],
            &[place, ab, cd, ef, gh, ("radius_in", VertexFormat::Float1)],
        );
        let stream = |kind| Stream { kind, buffer: None };
        let corners = [[-1.0_f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Self {
            meshes,
            sprites,
            polygons,
            quad: (
                stream(BufferType::VertexBuffer).fill(graphics, &corners),
                stream(BufferType::IndexBuffer).fill(graphics, &[0_u16, 1, 2, 0, 2, 3]),
            ),
            vertices: stream(BufferType::VertexBuffer),
            indices: stream(BufferType::IndexBuffer),
            instances: stream(BufferType::VertexBuffer),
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

    /// Draws a frame of `size` pixels, to the window if there is no `target`.
    pub fn paint(
        &mut self,
        graphics: Graphics,
        target: Option<RenderPass>,
        primitives: &[ClippedPrimitive],
        size: [u32; 2],
        scale: f32,
    ) {
        let uniforms = [size[0] as f32, size[1] as f32, scale];
        let start =
            target.map_or(PassAction::Nothing, |_| PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
        graphics.begin_pass(target, start);
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let (indices, instances) = match primitive {
                Primitive::Mesh(mesh) => {
                    let Some(&texture) = self.textures.get(&mesh.texture_id) else { continue };
                    let vertices = self.vertices.fill(graphics, &mesh.vertices);
                    let indices = self.indices.fill(graphics, &mesh.indices);
                    graphics.apply_pipeline(&self.meshes);
                    graphics.apply_bindings_from_slice(&[vertices], indices, &[texture]);
                    (mesh.indices.len(), 1)
                }
                Primitive::Clear(_) => continue,
                Primitive::Callback(callback) => {
                    let shapes = &callback.callback;
                    let (pipeline, instances, count) = if let Some(sprites) =
                        shapes.downcast_ref::<Vec<Sprite>>()
                    {
                        (&self.sprites, self.instances.fill(graphics, sprites), sprites.len())
                    } else if let Some(polygons) = shapes.downcast_ref::<Vec<PolygonSprite>>() {
                        (&self.polygons, self.instances.fill(graphics, polygons), polygons.len())
                    } else {
                        continue;
                    };
                    graphics.apply_pipeline(pipeline);
                    graphics.apply_bindings_from_slice(&[self.quad.0, instances], self.quad.1, &[]);
                    (6, count)
                }
            };
            let clip = egui::epaint::ViewportInPixels::from_points(clip_rect, scale, size);
            graphics.apply_scissor_rect(
                clip.left_px,
                clip.from_bottom_px,
                clip.width_px,
                clip.height_px,
            );
            graphics.apply_uniforms(UniformsSource::table(&uniforms));
            graphics.draw(0, indices as i32, instances as i32);
        }
        graphics.apply_scissor_rect(0, 0, size[0] as i32, size[1] as i32);
        graphics.end_render_pass();
    }

    /// Draws a frame off screen, so that the picture is whole even if the window is not.
    pub fn picture(
        &mut self,
        graphics: Graphics,
        primitives: &[ClippedPrimitive],
        size: [u32; 2],
        scale: f32,
    ) -> ColorImage {
        let texture = graphics.new_render_texture(TextureParams {
            width: size[0],
            height: size[1],
            ..Default::default()
        });
        let pass = graphics.new_render_pass(texture, None);
        self.paint(graphics, Some(pass), primitives, size, scale);
        let size = size.map(|side| side as usize);
        let mut bytes = vec![0; size[0] * size[1] * 4];
        graphics.texture_read_pixels(texture, &mut bytes);
        graphics.delete_render_pass(pass);
        let top_down = bytes.as_chunks::<4>().0.chunks(size[0]).rev().flatten();
        ColorImage::new(size, top_down.map(|&[r, g, b, _]| Color32::from_rgb(r, g, b)).collect())
    }
}
