//! Every colour, in a dark theme and in a light one for projectors.

use egui::{Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, vec2};

use super::fonts::bold;
use super::screen::{FINGER, Screen};
use crate::app::platform::Pattern;
use crate::geometry::Relation;

#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    pub dark: bool,
    pub canvas: Color32,
    /// The canvas beyond the walls.
    pub outside: Color32,
    pub grid: Color32,
    pub wall: Color32,
    pub panel: Color32,
    /// Cards and pop-ups.
    pub raised: Color32,
    pub field: Color32,
    pub button: Color32,
    pub hovered: Color32,
    pub border: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// Impulses and forces.
    pub impulse: Color32,
    pub joint: Color32,
    pub rope: Color32,
    /// What holds a pair that has stuck.
    pub glue: Color32,
    /// What tells one body from another, wherever it appears. None is a relation's hue.
    pub bodies: [Color32; 8],
    /// For lines and shapes that are not a body's.
    pub series: [Color32; 6],
    /// From slow to fast, or from light to heavy. It keeps clear of the relations' hues at its ends.
    ramp: [Color32; 4],
    /// Blue, yellow, red and a pale or deep green. They differ in lightness as well as in hue, so
    /// that they stay apart for colour-blind viewers.
    relations: [Color32; 4],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn rgbs<const N: usize>(hexes: [u32; N]) -> [Color32; N] {
    let (mut colours, mut k) = ([Color32::BLACK; N], 0);
    while k < N {
        colours[k] = rgb(hexes[k]);
        k += 1;
    }
    colours
}

/// The least contrast of text with its background: level AA of the Web Content Accessibility Guidelines.
pub const LEAST_CONTRAST: f32 = 4.5;

/// Those guidelines' ratio of two opaque colours, from 1 to 21.
pub fn contrast(a: Color32, b: Color32) -> f32 {
    let [a, b] = [a, b]
        .map(egui::Rgba::from)
        .map(|it| 0.2126 * it.r() + 0.7152 * it.g() + 0.0722 * it.b() + 0.05);
    a.max(b) / a.min(b)
}

impl Theme {
    pub const DARK: Self = Self {
        dark: true,
        canvas: rgb(0x11151d),
        outside: rgb(0x0b0e14),
        grid: rgb(0x232a38),
        wall: rgb(0x66738c),
        panel: rgb(0x181d27),
        raised: rgb(0x202634),
        field: rgb(0x0f131a),
        button: rgb(0x29303f),
        hovered: rgb(0x364055),
        border: rgb(0x2d3546),
        text: rgb(0xe3e8f1),
        muted: rgb(0x94a0b5),
        accent: rgb(0x8fb0ff),
        on_accent: rgb(0x0d1424),
        good: rgb(0x62d9a4),
        warning: rgb(0xffc247),
        error: rgb(0xff7d77),
        impulse: rgb(0xffa85c),
        joint: rgb(0xc3ccdb),
        rope: rgb(0xd8bf98),
        glue: rgb(0xff8fd0),
        bodies: rgbs([
            0xd0a0ff, 0xb4e860, 0xff8fc8, 0xffa85c, 0x6fdcf0, 0xd8c0a0, 0xa8b0ff, 0xf0f0f0,
        ]),
        series: rgbs([0x6fb4ff, 0xffa85c, 0x7fe3c0, 0xd9a3ff, 0xff8fb3, 0xd6d96a]),
        ramp: [rgb(0x35206b), rgb(0xa83a93), rgb(0xf7853f), rgb(0xfff0c2)],
        relations: [rgb(0x4f9df7), rgb(0xffd23f), rgb(0xf7625a), rgb(0x7df0d3)],
    };

    pub const LIGHT: Self = Self {
        dark: false,
        canvas: rgb(0xffffff),
        outside: rgb(0xe9ecf2),
        grid: rgb(0xdde2eb),
        wall: rgb(0x58647a),
        panel: rgb(0xf4f6f9),
        raised: rgb(0xffffff),
        field: rgb(0xffffff),
        button: rgb(0xe2e7ef),
        hovered: rgb(0xd2d9e6),
        border: rgb(0xd0d7e3),
        text: rgb(0x182030),
        muted: rgb(0x566278),
        accent: rgb(0x2b59d0),
        on_accent: rgb(0xffffff),
        good: rgb(0x09734a),
        warning: rgb(0x8c5700),
        error: rgb(0xbd2721),
        impulse: rgb(0xab4c00),
        joint: rgb(0x39445a),
        rope: rgb(0x7d5f33),
        glue: rgb(0xc2258a),
        bodies: rgbs([
            0x8a36c9, 0x447000, 0xbd2576, 0xab4c00, 0x006c85, 0x7d5f33, 0x5048c8, 0x303030,
        ]),
        series: rgbs([0x1763c4, 0xab4c00, 0x00735c, 0x8a36c9, 0xbd2566, 0x666600]),
        ramp: [rgb(0xfde9c8), rgb(0xf7954f), rgb(0xb23f97), rgb(0x35206b)],
        relations: [rgb(0x1d6fd6), rgb(0xcc9200), rgb(0xd2302a), rgb(0x00705c)],
    };

    pub fn of(light: bool) -> &'static Self {
        if light { &Self::LIGHT } else { &Self::DARK }
    }

    pub fn relation(&self, relation: Relation) -> Color32 {
        self.relations[relation as usize]
    }

    /// A colour, made as much darker or paler as it needs to be read as text.
    pub fn ink(&self, colour: Color32) -> Color32 {
        let extreme = if self.dark { Color32::WHITE } else { Color32::BLACK };
        let mut shades = (0..20_u8).map(|k| colour.lerp_to_gamma(extreme, f32::from(k) / 20.0));
        shades.find(|&shade| contrast(shade, self.button) >= LEAST_CONTRAST).unwrap_or(extreme)
    }

    /// The colour of a speed or a mass, as a share of its range.
    pub fn ramp(&self, share: f32) -> Color32 {
        let place = share.clamp(0.0, 1.0) * (self.ramp.len() - 1) as f32;
        let below = (place as usize).min(self.ramp.len() - 2);
        self.ramp[below].lerp_to_gamma(self.ramp[below + 1], place - below as f32)
    }

    /// A colour that a scene gives a body.
    pub fn own([red, green, blue]: [u8; 3]) -> Color32 {
        Color32::from_rgb(red, green, blue)
    }

    /// The second cue of each relation: an outline's width, and a pattern.
    pub fn cue(relation: Relation) -> (f32, Pattern) {
        match relation {
            Relation::Separate => (1.5, Pattern::Plain),
            Relation::Touching => (3.0, Pattern::Plain),
            Relation::Overlapping => (1.5, Pattern::Hatched),
            Relation::Contained => (1.5, Pattern::Ringed),
        }
    }

    pub fn apply(&self, context: &egui::Context) {
        context.set_theme(if self.dark { egui::Theme::Dark } else { egui::Theme::Light });
        let is_small = Screen::of(context).is_small();
        context.global_style_mut(|style| {
            style.text_styles = [
                (TextStyle::Small, FontId::proportional(11.5)),
                (TextStyle::Body, FontId::proportional(13.0)),
                (TextStyle::Button, FontId::proportional(13.0)),
                (TextStyle::Monospace, FontId::monospace(12.0)),
                (TextStyle::Heading, bold(17.0)),
            ]
            .into();
            style.interaction.selectable_labels = false;
            style.interaction.tooltip_delay = 0.35;
            style.spacing.item_spacing = vec2(8.0, 6.0);
            style.spacing.button_padding = vec2(8.0, 4.0);
            style.spacing.interact_size.y = if is_small { FINGER } else { 24.0 };
            style.spacing.icon_width = if is_small { 20.0 } else { 14.0 };
            style.spacing.icon_width_inner = if is_small { 12.0 } else { 8.0 };
            style.spacing.slider_rail_height = 4.0;
            style.spacing.tooltip_width = 340.0;
            style.spacing.window_margin = Margin::same(16);
            self.colour(&mut style.visuals);
        });
    }

    fn colour(&self, visuals: &mut egui::Visuals) {
        let border = Stroke::new(1.0, self.border);
        visuals.panel_fill = self.panel;
        visuals.window_fill = self.raised;
        visuals.window_stroke = border;
        visuals.window_corner_radius = CornerRadius::same(10);
        visuals.extreme_bg_color = self.field;
        visuals.faint_bg_color = self.button.gamma_multiply(0.4);
        visuals.weak_text_color = Some(self.muted);
        visuals.warn_fg_color = self.warning;
        visuals.error_fg_color = self.error;
        visuals.hyperlink_color = self.accent;
        visuals.selection.bg_fill = self.panel.lerp_to_gamma(self.accent, 0.3);
        visuals.selection.stroke = Stroke::new(1.0, self.text);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
        // A blinking cursor would keep an idle window awake.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill, stroke) in [
            (&mut widgets.noninteractive, self.panel, border),
            (&mut widgets.inactive, self.button, Stroke::new(1.0, self.button)),
            (&mut widgets.hovered, self.hovered, Stroke::new(1.0, self.hovered)),
            (&mut widgets.active, self.hovered, Stroke::new(1.0, self.accent)),
            (&mut widgets.open, self.hovered, border),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, stroke);
            widget.fg_stroke.color = self.text;
            widget.corner_radius = CornerRadius::same(5);
            widget.expansion = 0.0;
        }
        // An empty checkbox has only this colour to be seen by.
        widgets.inactive.bg_fill = self.button.lerp_to_gamma(self.muted, 0.22);
    }

    /// The frame of a card that stands on the canvas or in a panel.
    pub fn card(&self) -> egui::Frame {
        egui::Frame::new()
            .fill(self.raised)
            .stroke(Stroke::new(1.0, self.border))
            .corner_radius(8)
            .inner_margin(10)
    }

    /// The frame of a side panel.
    pub fn side_panel(&self) -> egui::Frame {
        egui::Frame::new().fill(self.panel).inner_margin(12)
    }
}
