//! The control-flow graph or the dominator tree, lit by the selection and the step.

use std::rc::Rc;

use irlens_core::view::{Selected, counted};
use irlens_ide::page::{BlockBox, CodeRow, Edge, EdgeKind, Graph, Listing, OVERLAY, Region, Stepping};
use yew::prelude::*;

use super::choices::{Choice, Choices};
use super::viewport::{Point, Sight, Viewport};
use super::{DialogButton, is_checked};
use crate::app::{Dispatch, Intent};

/// Below this scale instructions cannot be read, and a box shows only its title.
const SMALLEST_CODE: f64 = 0.5;

#[derive(Properties, Clone, PartialEq)]
pub struct GraphProps {
    pub label: AttrValue,
    pub graph: Rc<Graph>,
    /// The block and the line of the selection.
    pub selected: Option<(String, u32)>,
    /// The step, and the annotations so far. None while the finished result shows.
    pub stepping: Option<(Rc<Stepping>, Rc<Listing>)>,
    pub shows_overlay: bool,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn GraphPane(props: &GraphProps) -> Html {
    let GraphProps { label, graph, selected, stepping, shows_overlay, dispatch } = props;
    // The overlay is a finished result, which the steps have yet to reach.
    let has_overlay = !graph.overlay.is_empty() && stepping.is_none();
    let stepped = stepping.as_ref().and_then(|(stepping, _)| stepping.block.clone().zip(stepping.line));
    let focus = stepped.as_ref().or(selected.as_ref()).and_then(|(block, line)| {
        let node = graph.nodes.iter().find(|node| node.block == *block)?;
        Some(middle_of_row(
            node,
            node.rows.iter().position(|row| row.line == Some(*line)).map_or(0, |row| row + 1),
        ))
    });
    let drawing = (graph.width.into(), graph.height.into());
    let start = graph.nodes.first().map_or((0.0, 0.0), |node| middle_of_row(node, 0));
    let onchange = dispatch.reform(|change| Intent::set(OVERLAY, if is_checked(change) { "on" } else { "" }));
    let (own, shows_overlay) = (props.clone(), has_overlay && *shows_overlay);
    let draw = Callback::from(move |sight| {
        let near = own.selected.as_ref().map(|(block, _)| block.clone());
        html! {
            <>
                <Background graph={Same(own.graph.clone())} {near} {shows_overlay} />
                <g>{for (0..own.graph.nodes.len()).map(|index| node(index, &own, sight))}</g>
            </>
        }
    });
    html! {
        <>
            <Viewport {label} {drawing} {start} {focus} {draw} />
            <div class="graph-notes">
                {block_search(graph.clone(), dispatch.clone())}
                if has_overlay { <label><input type="checkbox" checked={shows_overlay} {onchange} />{"Overlay the analysis"}</label> }
                if !graph.left_out.is_empty() {
                    <span title="Find a block, or select a dashed one, to see what lies beyond">
                        {format!("A neighbourhood; {} left out", counted(graph.left_out.len(), "block"))}
                    </span>
                }
            </div>
        </>
    }
}

fn middle_of_row(node: &BlockBox, row: usize) -> Point {
    ((node.x + node.width / 2.0).into(), (node.y + Graph::baseline(row)).into())
}

fn block_search(graph: Rc<Graph>, dispatch: Dispatch) -> Html {
    let content = Callback::from(move |close: Callback<()>| {
        let drawn = graph.nodes.iter().map(|node| (&node.block, node.title.clone(), node.note.clone()));
        let all =
            drawn.chain(graph.left_out.iter().map(|block| (block, block[1..].to_owned(), String::new())));
        let choice = |((block, title, note), index): ((&String, _, _), _)| Choice {
            index,
            title,
            alias: block.clone(),
            note,
            is_faint: false,
        };
        let choices: Rc<Vec<Choice>> = Rc::new(all.zip(0..).map(choice).collect());
        let blocks = choices.clone();
        let on_choose = dispatch.reform(move |index: u32| {
            close.emit(());
            Intent::Select(Some(Selected::Block(blocks[index as usize].alias.clone()).into()))
        });
        html!(<Choices label="Blocks" {choices} chosen={None} {on_choose} autofocus=true />)
    });
    html!(<DialogButton label="Find a block" {content} />)
}

/// A graph, compared by its address, since a step would otherwise compare all of it for each node.
#[derive(Clone)]
struct Same(Rc<Graph>);

impl PartialEq for Same {
    fn eq(&self, other: &Same) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Properties, PartialEq)]
struct BackgroundProps {
    graph: Same,
    /// The block whose edges stand out.
    near: Option<String>,
    shows_overlay: bool,
}

#[function_component]
fn Background(BackgroundProps { graph: Same(graph), near, shows_overlay }: &BackgroundProps) -> Html {
    let region = |Region { x, y, width, height }: &Region| {
        let [x, y, width, height] = [x, y, width, height].map(f32::to_string);
        html!(<rect class="region" {x} {y} {width} {height} rx="8" />)
    };
    let edges = graph.edges.iter().chain(graph.overlay.iter().filter(|_| *shows_overlay));
    let is_near = |edge: &&Edge| near.as_ref().is_some_and(|block| [&edge.from, &edge.to].contains(&block));
    html! {
        <g aria-hidden="true">
            <defs>{for ["plain", "back", "irreducible", "overlay"].map(arrowhead)}</defs>
            <g>{for graph.regions.iter().map(region)}</g>
            <g>{for edges.clone().map(|drawn| edge(drawn, false))}</g>
            // Edges share their lanes, so these are drawn again on top.
            <g>{for edges.filter(is_near).map(|drawn| edge(drawn, true))}</g>
        </g>
    }
}

fn arrowhead(kind: &'static str) -> Html {
    html! {
        <marker id={format!("tip-{kind}")} class={classes!("edge", kind)} viewBox="0 0 8 8" refX="7.5" refY="4"
            markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
            <polygon points="0,0.5 8,4 0,7.5" />
        </marker>
    }
}

fn edge(edge: &Edge, is_near: bool) -> Html {
    let kind = match edge.kind {
        EdgeKind::Plain => "plain",
        EdgeKind::Back => "back",
        EdgeKind::Irreducible => "irreducible",
        EdgeKind::Overlay => "overlay",
    };
    html! {
        <g class={classes!("edge", kind, edge.is_dead.then_some("is-dead"), is_near.then_some("is-near"))}>
            <path d={edge.path.clone()} marker-end={format!("url(#tip-{kind})")} />
            if let Some((text, x, y)) = edge.label.as_ref().filter(|_| !is_near) {
                <text x={x.to_string()} y={(y + 4.0).to_string()}>{text}</text>
            }
        </g>
    }
}

fn node(
    index: usize,
    GraphProps { graph, selected, stepping, dispatch, .. }: &GraphProps,
    sight: Sight,
) -> Html {
    let node = &graph.nodes[index];
    let step = stepping.as_ref().map(|(stepping, _)| stepping);
    let is_current = step.is_some_and(|step| step.block.as_ref() == Some(&node.block));
    let is_input = step.is_some_and(|step| step.input_blocks.contains(&node.block));
    let selected = selected.as_ref().filter(|(block, _)| *block == node.block);
    let shows_code = sight.scale >= SMALLEST_CODE
        && sight.meets((node.x.into(), node.y.into()), (node.width.into(), node.height.into()));
    let annotation = |row: &CodeRow| match stepping {
        Some((_, listing)) => listing
            .rows
            .iter()
            .find(|(line, _)| Some(*line) == row.line)
            .map(|(_, so_far)| irlens_ide::brief(so_far))
            .unwrap_or_default(),
        None => row.annotation.clone(),
    };
    html! {
        <Node key={node.block.clone()} graph={Same(graph.clone())} {index} {is_current} {is_input} is_selected={selected.is_some()}
            lit={step.and_then(|step| step.line).filter(|_| is_current).or(selected.map(|&(_, line)| line))}
            annotations={shows_code.then(|| node.rows.iter().map(annotation).collect::<Vec<_>>())} dispatch={dispatch.clone()} />
    }
}

#[derive(Properties, PartialEq)]
struct NodeProps {
    graph: Same,
    index: usize,
    is_selected: bool,
    is_current: bool,
    is_input: bool,
    /// The line of the step or the selection.
    lit: Option<u32>,
    /// One for each row; None where the rows are out of sight or too small.
    annotations: Option<Vec<String>>,
    dispatch: Dispatch,
}

#[function_component]
fn Node(props: &NodeProps) -> Html {
    let (Same(graph), annotations) = (&props.graph, &props.annotations);
    let node = &graph.nodes[props.index];
    let class = classes!(
        "node",
        node.is_loop_header.then_some("is-header"),
        (node.is_on_border || !node.is_reachable).then_some("is-loose"),
        node.is_dead.then_some("is-dead"),
        props.is_input.then_some("is-input"),
        props.is_current.then_some("is-current"),
    );
    let block = Selected::Block(node.block.clone());
    let (key, dispatch) = (Intent::key_of_selection(block.clone()), props.dispatch.clone());
    let onkeydown = move |key: KeyboardEvent| {
        if matches!(key.key().as_str(), "Enter" | " ") {
            key.prevent_default();
            dispatch.emit(Intent::Select(Some(block.clone().into())));
        }
    };
    let successors: Vec<&str> =
        graph.edges.iter().filter(|edge| edge.from == node.block).map(|edge| &*edge.to).collect();
    let leads = (!successors.is_empty()).then(|| format!("Leads to {}", successors.join(", ")));
    let text = |class: &'static str, x: f32, row: usize, text: &str| html!(<text {class} x={x.to_string()} y={Graph::baseline(row).to_string()}>{text}</text>);
    let row = |((row, annotation), index): ((&CodeRow, &String), usize)| {
        let class = if row.line.is_some() && row.line == props.lit { "code-row is-lit" } else { "code-row" };
        html!(<>{" "}{text(class, Graph::PADDING, index, &row.code)}{" "}{text("result", node.annotation_x(), index, annotation)}</>)
    };
    // As large as the box allows.
    let largest = (node.height * 0.7).min(node.width * 1.5 / node.title.chars().count() as f32);
    html! {
        <g {class} transform={format!("translate({} {})", node.x, node.y)} role="button" tabindex="0"
            aria-description={leads} aria-pressed={props.is_selected.to_string()}
            aria-current={props.is_current.then_some("step")} data-key={key} {onkeydown}>
            <rect width={node.width.to_string()} height={node.height.to_string()} rx="5" />
            if let Some(annotations) = annotations {
                {text("title", Graph::PADDING, 0, &node.title)}{" "}{text("note", node.width - Graph::PADDING, 0, &node.note)}
                {for node.rows.iter().zip(annotations).zip(1..).map(row)}
            } else {
                <text class="title alone" x={(node.width / 2.0).to_string()} y={(node.height / 2.0).to_string()}
                    font-size={largest.min(64.0).to_string()}>{&node.title}</text>
            }
        </g>
    }
}
