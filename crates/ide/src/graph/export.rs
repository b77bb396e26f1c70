//! Graphs as files: SVG that stands alone, and Graphviz's DOT.

use std::fmt::Write;

use irlens_core::view::counted;

use crate::page::{CodeRow, Edge, EdgeKind, Graph, Region};

impl Edge {
    /// Its colour and dashes. The dashes tell the kinds apart without colour.
    fn stroke(&self) -> (&'static str, &'static str) {
        match self.kind {
            _ if self.is_dead => ("#afb8c1", "1 4"),
            EdgeKind::Plain => ("#57606a", "none"),
            EdgeKind::Back => ("#0550ae", "6 3"),
            EdgeKind::Irreducible => ("#cf222e", "8 3 2 3"),
            EdgeKind::Overlay => ("#8250df", "2 3"),
        }
    }
}

fn xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, "\u{fffd}")
}

fn dot(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// The room that a picture gives to saying that it is partial.
const REMARK_WIDTH: f32 = 320.0;
const REMARK_HEIGHT: f32 = 24.0;

impl Graph {
    fn remark(&self) -> Option<String> {
        (!self.left_out.is_empty())
            .then(|| format!("A neighbourhood; {} left out", counted(self.left_out.len(), "block")))
    }

    /// A picture in fixed, light colours, which needs no style sheet.
    pub fn to_svg(&self) -> String {
        let (mut width, mut height, font_size) = (self.width.ceil(), self.height.ceil(), Graph::FONT_SIZE);
        if self.remark().is_some() {
            (width, height) = (width.max(REMARK_WIDTH), height + REMARK_HEIGHT);
        }
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"monospace\" font-size=\"{font_size}\" text-anchor=\"middle\">\n\
             <marker id=\"tip\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"7\" markerHeight=\"7\" orient=\"auto\">\
             <path d=\"M0 0L8 4L0 8z\" fill=\"#57606a\"/></marker>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        );
        for Region { x, y, width, height } in &self.regions {
            let _ = writeln!(
                svg,
                "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#0550ae\" opacity=\"0.08\"/>"
            );
        }
        for edge in self.edges.iter().chain(&self.overlay) {
            let (path, (colour, dashes)) = (&edge.path, edge.stroke());
            let _ = writeln!(
                svg,
                "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-dasharray=\"{dashes}\" marker-end=\"url(#tip)\"/>"
            );
            if let Some((label, x, y)) = &edge.label {
                let _ = writeln!(
                    svg,
                    "<text x=\"{x}\" y=\"{}\" fill=\"{colour}\">{}</text>",
                    y + 4.0,
                    xml(label)
                );
            }
        }
        for node in &self.nodes {
            let fill = if node.loop_depth > 0 { "#ddf4ff" } else { "#f6f8fa" };
            let (x, y, width, height) = (node.x, node.y, node.width, node.height);
            let dashes = if node.is_on_border {
                "4 3"
            } else if node.is_dead {
                "1 4"
            } else {
                "none"
            };
            let _ = write!(
                svg,
                "<g transform=\"translate({x:.0} {y:.0})\" text-anchor=\"start\"><rect width=\"{width:.0}\" height=\"{height:.0}\" \
                 rx=\"4\" fill=\"{fill}\" stroke=\"#57606a\" stroke-dasharray=\"{dashes}\"/>"
            );
            let mut write = |x: f32, row, style, text: &str| {
                if !text.is_empty() {
                    let _ = write!(
                        svg,
                        "<text x=\"{x:.0}\" y=\"{}\" {style}>{}</text>",
                        Graph::baseline(row),
                        xml(text)
                    );
                }
            };
            write(Graph::PADDING, 0, "font-weight=\"bold\"", &node.title);
            write(width - Graph::PADDING, 0, "fill=\"#57606a\" text-anchor=\"end\"", &node.note);
            for (row, CodeRow { code, annotation, .. }) in (1..).zip(&node.rows) {
                write(Graph::PADDING, row, "", code);
                write(node.annotation_x(), row, "fill=\"#0550ae\"", annotation);
            }
            svg += "</g>\n";
        }
        if let Some(remark) = self.remark() {
            let _ =
                writeln!(svg, "<text x=\"8\" y=\"{}\" text-anchor=\"start\">{remark}</text>", height - 8.0);
        }
        svg + "</svg>\n"
    }

    /// The nodes and edges alone, for Graphviz to lay out.
    pub fn to_dot(&self) -> String {
        let mut text = String::from("digraph {\n  node [shape=box, fontname=monospace];\n");
        if let Some(remark) = self.remark() {
            let _ = writeln!(text, "  label=\"{remark}\";");
        }
        for node in &self.nodes {
            let style = if node.is_on_border { ", style=dashed" } else { "" };
            let rows = node.rows.iter().map(|row| [&*row.code, &row.annotation]);
            let lines = [[&*node.title, &node.note]]
                .into_iter()
                .chain(rows)
                .map(|parts| dot(parts.join("  ").trim()) + "\\l");
            let _ = writeln!(
                text,
                "  \"{}\" [label=\"{}\"{style}];",
                dot(&node.block),
                lines.collect::<String>()
            );
        }
        for edge in self.edges.iter().chain(&self.overlay) {
            let label = edge.label.as_ref().map_or(String::new(), |(label, ..)| dot(label));
            let style = match edge.kind {
                _ if edge.is_dead => ", style=dotted",
                EdgeKind::Plain => "",
                EdgeKind::Back | EdgeKind::Irreducible => ", style=dashed",
                EdgeKind::Overlay => ", style=dotted, constraint=false",
            };
            let colour = edge.stroke().0;
            let _ = writeln!(
                text,
                "  \"{}\" -> \"{}\" [label=\"{label}\", color=\"{colour}\"{style}];",
                dot(&edge.from),
                dot(&edge.to)
            );
        }
        text + "}\n"
    }
}
