//! Gives nodes their places and edges their paths.
//!
//! Nodes stand in layers. An edge runs only where no node is: across in the *channel* between two layers, and
//! through a layer in a *lane* of its own. Edges into one node, or out of one switch, are a *bundle* that shares its
//! lane and its track in each channel. Each label has room of its own at its node's side, so none overprints.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::layers::Layers;
use super::spreading::{Item, spread};
use crate::page::{BlockBox, Edge, EdgeKind, Graph, Region};

const MARGIN: f32 = 12.0;
const NODE_GAP: f32 = 28.0;
/// Between tracks, and between lanes. Upright parts of each kind keep to a grid of their own, so none lies on another.
const PITCH: f32 = 8.0;
const BOTTOM_PORTS: f32 = 0.0;
const LANES: f32 = 2.0;
const TOP_PORTS: f32 = 4.0;
/// Above and below each layer, for labels and arrowheads.
const STRIP: f32 = 17.0;
/// By how much a loop's region reaches past those within it.
const NESTING: f32 = 5.0;
const CORNER: f32 = 5.0;
/// A lane gives way to a node, whose weight is 1.
const LANE_WEIGHT: f32 = 0.01;

/// An edge between nodes, by their places in the list.
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub label: Option<String>,
    /// It shares its way with the other edges from its source, and has its label at its target.
    pub fans_out: bool,
    /// It leads down, between the nodes of the layers on its way. The others go round the outside.
    pub is_inner: bool,
}

type Point = (f32, f32);

/// A bundle: whether it fans out, the node that its edges share, their kind, and whether they are inner.
type Bundle = (bool, usize, EdgeKind, bool);

impl Link {
    fn bundle(&self) -> Bundle {
        (self.fans_out, if self.fans_out { self.from } else { self.to }, self.kind, self.is_inner)
    }

    /// The room that it takes along the bottom of its source, or along the top of its target.
    fn room(&self, is_top: bool) -> f32 {
        self.label.as_deref().filter(|_| self.fans_out == is_top).map_or(0.0, text_width) + 3.0 * PITCH
    }
}

fn text_width(text: &str) -> f32 {
    text.chars().count() as f32 * Graph::CHARACTER_WIDTH
}

/// The least and the greatest.
fn reach(xs: impl Iterator<Item = f32>) -> [f32; 2] {
    xs.map(|x| [x, x]).reduce(|[left, right], [x, _]| [left.min(x), right.max(x)]).unwrap_or_default()
}

fn snapped(x: f32, grid: f32) -> f32 {
    ((x - grid) / PITCH).round() * PITCH + grid
}

struct Layout<'l> {
    nodes: Vec<BlockBox>,
    links: &'l [Link],
    layers: &'l Layers,
    /// At the bottom and at the top of each node, the first link of each bundle that meets it there.
    sides: [Vec<Vec<&'l Link>>; 2],
    /// The x of each bundle's port, by whether it is on top and by its node.
    ports: BTreeMap<(bool, usize, Bundle), f32>,
    /// The x at which each bundle passes a layer.
    lanes: BTreeMap<(usize, Bundle), f32>,
    /// The y of each bundle's track, in the channel above a layer.
    tracks: BTreeMap<(usize, Bundle), f32>,
}

pub(super) fn lay_out(nodes: Vec<BlockBox>, links: &[Link], layers: &Layers) -> Graph {
    let mut sides = [vec![Vec::<&Link>::new(); nodes.len()], vec![Vec::new(); nodes.len()]];
    for link in links {
        for (side, node) in sides.iter_mut().zip([link.from, link.to]) {
            if side[node].iter().all(|other| other.bundle() != link.bundle()) {
                side[node].push(link);
            }
        }
    }
    let (ports, lanes, tracks) = Default::default();
    let mut layout = Layout { nodes, links, layers, sides, ports, lanes, tracks };
    layout.measure();
    layout.place_across();
    layout.lay_outer_lanes();
    layout.place_ports();
    let height = layout.place_down();
    layout.finish(height)
}

impl Layout<'_> {
    fn measure(&mut self) {
        for (place, node) in self.nodes.iter_mut().enumerate() {
            let notes = node.annotation_x() - Graph::PADDING;
            let rows =
                node.rows.iter().map(|row| text_width(&row.code).max(notes + text_width(&row.annotation)));
            let text = rows.fold(text_width(&node.title) + text_width(&node.note) + 2.0 * PITCH, f32::max);
            let ports = [false, true].map(|is_top| {
                self.sides[is_top as usize][place].iter().map(|link| link.room(is_top)).sum::<f32>()
            });
            node.width = (text + 2.0 * Graph::PADDING).max(ports[0].max(ports[1]) + 2.0 * PITCH).ceil();
            node.height = Graph::baseline(node.rows.len()) + Graph::PADDING;
        }
    }

    fn centre(&self, node: usize) -> f32 {
        self.nodes[node].x + self.nodes[node].width / 2.0
    }

    /// From the top down, each node and each inner lane goes below what leads to it.
    fn place_across(&mut self) {
        let mut passing = vec![BTreeMap::<Bundle, usize>::new(); self.layers.layers.len()];
        let mut arriving = vec![Vec::new(); self.nodes.len()];
        for link in self.links.iter().filter(|link| link.is_inner) {
            let [start, end] = self.channels(link);
            passing[start..end]
                .iter_mut()
                .for_each(|bundles| _ = bundles.entry(link.bundle()).or_insert(link.from));
            arriving[link.to].push(link);
        }
        for (index, (layer, passing)) in self.layers.layers.iter().zip(passing).enumerate() {
            let above = |bundle| self.lanes.get(&(index.wrapping_sub(1), bundle)).copied();
            let node = |&node: &usize| {
                let pull = |link: &&Link| match above(link.bundle())
                    .filter(|_| self.layers.layer_of[link.from] + 1 < index)
                {
                    Some(lane) => (lane, LANE_WEIGHT),
                    None => (self.centre(link.from), 1.0),
                };
                let (sum, weight) = arriving[node]
                    .iter()
                    .map(pull)
                    .fold((0.0, 0.0), |(sum, all), (x, weight)| (sum + x * weight, all + weight));
                let wanted = if weight > 0.0 { sum / weight } else { 0.0 };
                (Ok(node), Item { wanted, width: self.nodes[node].width + NODE_GAP, weight: 1.0 })
            };
            // A new lane starts just right of its source's middle, and so passes that side of the node below.
            let lane = |(bundle, from): (Bundle, usize)| {
                let wanted = above(bundle).unwrap_or_else(|| self.centre(from) + 1.0);
                (Err(bundle), Item { wanted, width: 2.0 * PITCH, weight: LANE_WEIGHT })
            };
            let mut row: Vec<_> = layer.iter().map(node).chain(passing.into_iter().map(lane)).collect();
            row.sort_by(|left, right| left.1.wanted.total_cmp(&right.1.wanted));
            let (subjects, items): (Vec<Result<usize, Bundle>>, Vec<_>) = row.into_iter().unzip();
            for (subject, (centre, item)) in subjects.into_iter().zip(spread(&items).into_iter().zip(&items))
            {
                match subject {
                    Ok(node) => self.nodes[node].x = (centre - self.nodes[node].width / 2.0).round(),
                    // One that has to move changes its grid too, lest it lie on another in the channel above.
                    Err(bundle) => {
                        let is_straight = (centre - item.wanted).abs() < 2.0
                            && self.lanes.contains_key(&(index.wrapping_sub(1), bundle));
                        let grid = if index % 2 == 0 { LANES } else { -LANES };
                        self.lanes.insert(
                            (index, bundle),
                            if is_straight { item.wanted } else { snapped(centre, grid) },
                        );
                    }
                }
            }
        }
    }

    /// The left and the right end of the nodes in some layers.
    fn extent(&self, layers: Range<usize>) -> [f32; 2] {
        let nodes = self.layers.layers[layers].iter().flatten().map(|&node| &self.nodes[node]);
        reach(nodes.flat_map(|node| [node.x, node.x + node.width]))
    }

    /// The channels in which a link starts and ends. Channel `n` lies above layer `n`.
    fn channels(&self, link: &Link) -> [usize; 2] {
        [self.layers.layer_of[link.from] + 1, self.layers.layer_of[link.to]]
    }

    /// Edges that close cycles pass on the left, and the overlay on the right. Short bundles take the inner lanes.
    fn lay_outer_lanes(&mut self) {
        let mut spans = BTreeMap::<Bundle, (usize, usize)>::new();
        for link in self.links.iter().filter(|link| !link.is_inner) {
            let [start, end] = self.channels(link);
            let span = spans.entry(link.bundle()).or_insert((start, start));
            *span = (span.0.min(start).min(end), span.1.max(start).max(end));
        }
        let mut spans = Vec::from_iter(spans);
        spans.sort_by_key(|&(_, (first, last))| last - first);
        let mut taken: Vec<[f32; 2]> = (0..self.layers.layers.len())
            .map(|layer| self.extent(layer..layer + 1))
            .map(|[left, right]| [left - PITCH, right + PITCH])
            .collect();
        self.lanes
            .iter()
            .for_each(|(&(layer, _), &x)| taken[layer] = reach(taken[layer].into_iter().chain([x])));
        for (bundle, (first, last)) in spans.into_iter().filter(|(_, (first, last))| first < last) {
            let [left, right] = reach(taken[first..last].iter().flatten().copied());
            let x = snapped(
                if bundle.2 == EdgeKind::Overlay { right + 1.5 * PITCH } else { left - 1.5 * PITCH },
                LANES,
            );
            for (layer, taken) in taken.iter_mut().enumerate().take(last).skip(first) {
                *taken = reach(taken.iter().copied().chain([x]));
                self.lanes.insert((layer, bundle), x);
            }
        }
    }

    /// The layers that a link passes, in its order.
    fn passed(&self, link: &Link) -> Vec<usize> {
        let [start, end] = self.channels(link);
        (start..end).chain((end..start).rev()).collect()
    }

    /// Each channel on a link's way, with the x at which it comes in and at which it goes on.
    fn way(&self, link: &Link) -> Vec<(usize, [f32; 2])> {
        let ([start, end], [first, last]) = (self.ends(link), self.channels(link));
        let lanes = self.passed(link).into_iter().map(|layer| self.lanes[&(layer, link.bundle())]);
        let xs: Vec<f32> = [start].into_iter().chain(lanes).chain([end]).collect();
        let channels = (first..=last).chain((last..=first).rev().filter(|_| last < first));
        channels.zip(xs.array_windows().copied()).collect()
    }

    fn place_ports(&mut self) {
        for is_top in [false, true] {
            for (node, links) in self.sides[is_top as usize].iter().enumerate() {
                let heading = |link: &Link| {
                    let passed = self.passed(link);
                    let next = if is_top { passed.last() } else { passed.first() };
                    next.map_or(self.centre(if is_top { link.from } else { link.to }), |&layer| {
                        self.lanes[&(layer, link.bundle())]
                    })
                };
                let mut links = links.clone();
                links.sort_by(|left, right| heading(left).total_cmp(&heading(right)));
                let (left, width) = (self.nodes[node].x, self.nodes[node].width);
                let room: f32 = links.iter().map(|link| link.room(is_top)).sum();
                let mut x = left + (width - room) / 2.0 + 1.5 * PITCH;
                for link in &links {
                    // A lone edge from just above comes straight down.
                    let [start, end] = self.channels(link);
                    let above = self
                        .ports
                        .get(&(false, link.from, link.bundle()))
                        .filter(|_| is_top && links.len() == 1 && start == end);
                    let straight = above
                        .copied()
                        .filter(|&above| left + PITCH <= above && above + room - 2.0 * PITCH <= left + width);
                    let port = straight.unwrap_or(snapped(x, if is_top { TOP_PORTS } else { BOTTOM_PORTS }));
                    self.ports.insert((is_top, node, link.bundle()), port);
                    x += link.room(is_top);
                }
            }
        }
    }

    fn ends(&self, link: &Link) -> [f32; 2] {
        [(false, link.from), (true, link.to)].map(|(is_top, node)| self.ports[&(is_top, node, link.bundle())])
    }

    /// How far a loop's region reaches past its nodes.
    fn padding(&self, layers: &Range<usize>) -> f32 {
        let inner = self
            .layers
            .loops
            .iter()
            .skip_while(|&own| !std::ptr::eq(own, layers))
            .take_while(|own| own.start < layers.end);
        let touches = |own: &&Range<usize>| own.start == layers.start || own.end == layers.end;
        NESTING * inner.clone().filter(touches).count().max(inner.count().min(2)) as f32
    }

    /// Gives the layers and the tracks their y, and returns the height of all.
    fn place_down(&mut self) -> f32 {
        let mut runs = vec![BTreeMap::<Bundle, [f32; 2]>::new(); self.layers.layers.len() + 1];
        for link in self.links {
            for (channel, ends) in self.way(link).into_iter().filter(|(_, [from, to])| from != to) {
                let run = runs[channel].entry(link.bundle()).or_insert(ends);
                *run = reach(run.iter().copied().chain(ends));
            }
        }
        let mut y = MARGIN;
        for (channel, runs) in runs.into_iter().enumerate() {
            let mut runs = Vec::from_iter(runs);
            runs.sort_by(|left, right| left.1[0].total_cmp(&right.1[0]));
            // The left-edge algorithm: each run takes the first track that is free by its start.
            let mut ends = Vec::<f32>::new();
            for (bundle, [left, right]) in runs {
                let track = ends.iter().position(|&end| end + PITCH <= left).unwrap_or(ends.len());
                ends.resize(ends.len().max(track + 1), right);
                ends[track] = right;
                self.tracks.insert((channel, bundle), y + PITCH / 2.0 + track as f32 * PITCH);
            }
            y += ends.len() as f32 * PITCH + if channel == 0 && ends.is_empty() { 0.0 } else { STRIP };
            let Some(layer) = self.layers.layers.get(channel) else { break };
            layer.iter().for_each(|&node| self.nodes[node].y = y);
            y += layer.iter().map(|&node| self.nodes[node].height).fold(0.0, f32::max) + STRIP;
        }
        y + MARGIN
    }

    fn finish(mut self, height: f32) -> Graph {
        let mut regions: Vec<_> = self.layers.loops.iter().map(|layers| self.region(layers)).collect();
        let sides = regions.iter().flat_map(|region| [region.x, region.x + region.width]);
        let [left, right] =
            reach(self.lanes.values().copied().chain(self.extent(0..self.layers.layers.len())).chain(sides));
        let shift = MARGIN - left;
        let (overlay, edges) = self
            .links
            .iter()
            .map(|link| self.edge(link, shift))
            .partition(|edge| edge.kind == EdgeKind::Overlay);
        self.nodes.iter_mut().for_each(|node| node.x += shift);
        regions.iter_mut().for_each(|region| region.x += shift);
        Graph {
            width: right + shift + MARGIN,
            height,
            nodes: self.nodes,
            edges,
            overlay,
            regions,
            left_out: Vec::new(),
        }
    }

    fn region(&self, layers: &Range<usize>) -> Region {
        let ([left, right], padding) = (self.extent(layers.clone()), self.padding(layers).min(STRIP));
        let top = self.nodes[self.layers.layers[layers.start][0]].y;
        let bottom = self.layers.layers[layers.end - 1]
            .iter()
            .map(|&node| self.nodes[node].y + self.nodes[node].height)
            .fold(top, f32::max);
        Region {
            x: left - padding,
            y: top - padding,
            width: right - left + 2.0 * padding,
            height: bottom - top + 2.0 * padding,
        }
    }

    fn edge(&self, link: &Link, shift: f32) -> Edge {
        let (from, to, [start, end]) = (&self.nodes[link.from], &self.nodes[link.to], self.ends(link));
        let turns = self.way(link).into_iter().filter(|(_, [from, to])| from != to);
        let turns =
            turns.flat_map(|(channel, ends)| ends.map(|x| (x, self.tracks[&(channel, link.bundle())])));
        let mut points: Vec<Point> =
            [(start, from.y + from.height)].into_iter().chain(turns).chain([(end, to.y)]).collect();
        points.iter_mut().for_each(|point| point.0 += shift);
        let (x, y) = if link.fans_out {
            (end, to.y - STRIP / 2.0)
        } else {
            (start, from.y + from.height + STRIP / 2.0)
        };
        let label = link.label.clone().map(|label| (x + shift + 5.0 + text_width(&label) / 2.0, label));
        let label = label.map(|(x, label)| (label, x.round(), y.round()));
        Edge {
            is_dead: false,
            from: from.block.clone(),
            to: to.block.clone(),
            kind: link.kind,
            path: rounded(&points),
            label,
        }
    }
}

/// SVG path data along level and upright lines, with rounded corners.
fn rounded(points: &[Point]) -> String {
    let near = |corner: Point, other: Point| {
        let step = |from: f32, to: f32| from + ((to - from) / 2.0).clamp(-CORNER, CORNER);
        format!("{:.0} {:.0}", step(corner.0, other.0), step(corner.1, other.1))
    };
    let mut path = format!("M{:.0} {:.0}", points[0].0, points[0].1);
    for &[before, corner, after] in points.array_windows() {
        let _ =
            write!(path, "L{}Q{:.0} {:.0} {}", near(corner, before), corner.0, corner.1, near(corner, after));
    }
    let (x, y) = points[points.len() - 1];
    path + &format!("L{x:.0} {y:.0}")
}
