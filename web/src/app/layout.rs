//! Where everything stands on the page.

use std::rc::Rc;

use irlens_core::Language;
use irlens_core::view::{Explanation, Section};
use irlens_ide::page::{DIFF_PAIR, DIFF_RAW, Export, JobKind, OVERLAY, Pane, Reply, Request, Side, tabs};
use irlens_ide::page::{DIFF_RUN_STEP, Judgement, verifier};
use yew::prelude::*;

use super::sync::PATIENCE;
use super::{App, Intent, Preferences, Run};
use crate::lessons::LessonMenu;
use crate::session::{DraftMenu, Notices, OpenInFull, ShareButton};
use crate::ui::{self, Icon, Splitter, Tabs};

impl App {
    pub(super) fn layout(&self) -> Html {
        let (session, dispatch, view, shown) = (&self.session, &self.dispatch, &self.view, &self.shown);
        let on_keyed = dispatch.filter_reform(Intent::of_click);
        let class = classes!("app", session.is_embedded().then_some("embedded"));
        let is_busy = !self.is_idle();
        html! {
            <div {class} onclick={move |click| { on_keyed.emit(click); }} data-idle={(!is_busy).then_some("")}>
                <header>
                    if !session.is_embedded() { {self.top_bar()} }
                    {self.tab_bar()}
                </header>
                <main>
                    if self.shows_switches && !view.about().switches.is_empty() {
                        <section class="switches" aria-label="Switches">
                            {ui::switches(view.about().switches.iter(), &view.options(view.about()).settings, dispatch)}
                        </section>
                    }
                    {ui::setting_errors(view, dispatch)}
                    <Notices session={session.clone()} />
                    {self.lesson_panel()}
                    {self.workspace()}
                    if !view.shows_pair() {
                        <ui::Stepper
                            stepping={shown.stepping.clone()}
                            step={view.step}
                            has_selection={shown.picked.is_some()}
                            is_playing={self.player.is_some()}
                            is_broken={shown.is_broken}
                            dispatch={dispatch.clone()}
                        />
                    }
                </main>
            </div>
        }
    }

    fn top_bar(&self) -> Html {
        let (session, dispatch, preferences) = (&self.session, &self.dispatch, self.preferences);
        let next_theme = Preferences { theme: preferences.theme.next(), ..preferences };
        let theme = format!("Theme: {}", preferences.theme.name());
        html! {
            <div class="top-bar">
                <h1>{Icon::Lens.html()}{"IR Lens"}</h1>
                <div class="menus">
                    <LessonMenu session={session.clone()} />
                    <ui::ExampleMenu session={session.clone()} />
                    <ui::OpenButton label="Open…" on_file={dispatch.reform(|file| Intent::OpenFile(Side::Source, file))} />
                    <DraftMenu session={session.clone()} />
                </div>
                <ui::FunctionPicker
                    functions={self.shown.functions.clone()}
                    current={self.view.function.clone()}
                    status={self.shown.status.clone()}
                    dispatch={dispatch.clone()}
                />
                <div class="menus">
                    <ShareButton session={session.clone()} function_text={self.function_text()} />
                    {self.export_menu(false)}
                    <span id="help"><ui::HelpMenu /></span>
                    <button type="button" class="icon-button" aria-label="Present" title="Large type for presenting (P)"
                        aria-pressed={preferences.is_presenting.to_string()}
                        onclick={dispatch.reform(|_| Intent::TogglePresenting)}>{Icon::Present.html()}</button>
                    <button type="button" class="icon-button" aria-label={theme.clone()} title={theme}
                        onclick={dispatch.reform(move |_| Intent::Prefer(next_theme))}>{Icon::Theme.html()}</button>
                </div>
            </div>
        }
    }

    fn export_menu(&self, is_comment: bool) -> Html {
        let (analyst, session, status) =
            (self.analyst.clone(), self.session.clone(), self.shown.status.clone());
        let explained = self.run_of(JobKind::Explanation).map(|run| run.results.sections.clone());
        let found =
            Rc::new([explained, self.judgement().map(Judgement::sections)].map(Option::unwrap_or_default));
        html!(<ui::ExportMenu {analyst} {session} view={self.view.clone()} {status} {is_comment} {found} />)
    }

    fn tab_bar(&self) -> Html {
        let (view, dispatch) = (&self.view, &self.dispatch);
        let choices: Vec<_> = tabs().map(|(tab, _)| tab).collect();
        let titles: Vec<_> = choices.iter().map(|tab| tab.title).collect();
        let chosen = choices.iter().position(|tab| tab.key == view.tab).unwrap_or(0);
        let on_choose = dispatch.reform(move |index: usize| Intent::Tab(choices[index].key.into()));
        let about = view.about();
        let is_mir = self.shown.status.facts.as_ref().is_some_and(|facts| facts.language == Language::Mir);
        let changed =
            view.options(about).settings.switches.keys().filter(|name| about.switch(name).is_some()).count();
        html! {
            <div class="tab-bar">
                <Tabs label="Analyses" panel="workspace" {titles} {chosen} {on_choose} />
                <div class="tab-tools">
                    if let Some(imitated) = about.imitates { {ui::mode_toggle(imitated, is_mir, view.settings.mode, dispatch)} }
                    <button type="button" aria-pressed={self.folds_clutter().to_string()} onclick={dispatch.reform(|_| Intent::ToggleFolds)}
                        title="Fold debug records, attachments and attributes away, and show source names. The text stays as it is.">{"Tidy"}</button>
                    if !about.switches.is_empty() {
                        <button type="button" aria-expanded={self.shows_switches.to_string()}
                            onclick={dispatch.reform(|_| Intent::ToggleSwitches)}>
                            {Icon::Switches.html()}{"Switches"}
                            if changed > 0 { <span class="count" title="Not at their defaults" aria-hidden="true">{changed}</span> }
                        </button>
                    }
                    if self.session.is_embedded() { <OpenInFull session={self.session.clone()} /> }
                </div>
            </div>
        }
    }

    fn workspace(&self) -> Html {
        let (view, shown) = (&self.view, &self.shown);
        let run_width = if shown.listing.run_rows.is_empty() { 0 } else { ui::RUN_WIDTH };
        let widths = format!(
            "--code: {}; --annotation: {}; --run: {run_width}; --nibbles: {}; --any-high: {}",
            shown.listing.code_width,
            shown.listing.annotation_width + run_width,
            shown.listing.aligned_bits / 4,
            u8::from(shown.listing.widest_bits > shown.listing.aligned_bits)
        );
        let class = classes!(
            "workspace",
            view.shows_pair().then_some("is-diff"),
            shown.is_broken.then_some("is-broken")
        );
        html! {
            <div {class} id="workspace" data-tab={view.tab.clone()} role="tabpanel" aria-label={view.command().tab.map(|tab| tab.title)}>
                <div class="source" style={widths}>
                    {self.source.html()}
                    if view.shows_pair() { {self.version("Before", Side::Source)} }
                    {self.activity()}
                    if shown.status.facts.as_ref().is_some_and(|facts| facts.is_unpromoted) { {ui::promotion_offer(&self.dispatch)} }
                    {ui::target_menu(view, shown.status.facts.as_ref(), &self.dispatch)}
                    <ui::Problems side={Side::Source} status={shown.status.clone()} dispatch={self.dispatch.clone()} />
                </div>
                <div class="other" hidden={!view.shows_pair()}>
                    {self.other.html()}
                    {self.version("After", Side::Other)}
                    <ui::Problems side={Side::Other} status={shown.other_status.clone()} dispatch={self.dispatch.clone()} />
                </div>
                if view.shows_pair() {
                    <Splitter key="diff" name="diff-split" label="Height of the texts" is_upright=false usual={36} />
                    <ui::ComparisonView key={format!("comparison {}", shown.text_count)}
                        comparison={shown.comparison.clone()}
                        results={[JobKind::Comparison, JobKind::Verdicts].map(|kind| self.run_of(kind).map(|run| run.results.clone()).unwrap_or_default())}
                        is_verified={shown.comparison.is_verified(view)}
                        verdict={self.verdict()}
                        open={shown.diff.clone()}
                        choice={view.settings.switches.get(DIFF_PAIR).and_then(|pair| pair.parse::<u64>().ok())}
                        is_raw={view.is_on(DIFF_RAW)}
                        about={view.command()}
                        settings={view.options(view.command()).settings}
                        preferences={self.preferences}
                        dispatch={self.dispatch.clone()}
                    />
                } else {
                    <Splitter key="side" name="side-split" label="Width of the source" is_upright=true usual={64} />
                    {self.side()}
                }
            </div>
        }
    }

    /// Names one of the Diff tab's editors.
    fn version(&self, title: &str, side: Side) -> Html {
        let on_file = self.dispatch.reform(move |file| Intent::OpenFile(side, file));
        html!(<div class="version" role="group" aria-label={format!("{title} the change")}>{title}<ui::OpenButton label="File…" {on_file} /></div>)
    }

    fn side(&self) -> Html {
        let (view, shown, dispatch) = (&self.view, &self.shown, &self.dispatch);
        let panes: Vec<Pane> = view.panes().collect();
        let titles: Vec<_> = panes.iter().map(|pane| pane.title()).collect();
        let chosen = panes.iter().position(|&pane| pane == view.shown_pane()).unwrap_or(0);
        let on_choose = dispatch.reform(move |index: usize| Intent::Pane(panes[index]));
        let has_nothing = shown.is_broken && !shown.has_result;
        let broken =
            view.function.as_ref().filter(|name| shown.functions.iter().any(|it| it.function == **name));
        html! {
            <div class="side" key="panes">
                <section class="why" aria-label="Explanation">
                    if let (Some(picked), Some(selection)) = (&shown.picked, &view.selection) {
                        <ui::SelectionBar picked={picked.clone()} selection={selection.clone()}
                            has_bits={shown.listing.widest_bits > 0} compares={view.about().compares()}
                            shows_uses={self.shows_uses} dispatch={dispatch.clone()}>
                            if !self.session.is_embedded() { {self.export_menu(true)} }
                        </ui::SelectionBar>
                    }
                    if has_nothing {
                        {broken.map_or_else(ui::welcome, |function| ui::unreadable(&function.name))}
                    } else if view.shows_steps() || self.hides_answers() && view.step.is_some() {
                        <ui::StepLog stepping={shown.stepping.clone()} dispatch={dispatch.clone()} />
                    } else {
                        <ui::ExplanationView explanation={self.explanation()} selection={view.selection.clone()} />
                    }
                    if let Some((_, verdict)) = self.rewritten.as_ref().filter(|it| it.0 == self.analyst.revision()) {
                        {ui::undo_bar(verdict.as_ref(), dispatch)}
                    }
                </section>
                if !self.session.is_embedded() || view.pane.is_some() {
                    <Splitter name="pane-split" label="Height of the explanation" is_upright=false usual={54} />
                    <div class="panes">
                        <Tabs label="Panes" panel="pane" {titles} {chosen} {on_choose} />
                        <div class="pane" id="pane" role="tabpanel" aria-label={view.shown_pane().title()}>
                            if !has_nothing { {self.pane()} }
                        </div>
                    </div>
                }
            </div>
        }
    }

    fn pane(&self) -> Html {
        let (view, shown, dispatch) = (&self.view, &self.shown, self.dispatch.clone());
        match view.shown_pane() {
            Pane::Findings | Pane::Rewrite if self.hides_answers() => {
                html!(<p class="remark">{"This would give the answer away. It shows after Reveal."}</p>)
            }
            Pane::State => {
                html!(<ui::StatePane stepping={shown.stepping.clone()} selection={view.selection.clone()} />)
            }
            Pane::Source => html! {
                <ui::SourcePane source={shown.source.clone()} picked={shown.picked.clone()} selection={view.selection.clone()}
                    added={Vec::from_iter(view.sources.keys().cloned())} {dispatch} />
            },
            Pane::Run => html! {
                <ui::RunPane status={shown.status.clone()} outcome={shown.run.clone()} settings={view.settings.clone()} {dispatch} />
            },
            Pane::Rewrite => {
                let is_unsafe =
                    view.about().needs_ssa && shown.status.facts.as_ref().is_some_and(|facts| !facts.is_ssa);
                html!(<ui::RewritePane diff={shown.rewrite.clone()} about={view.about()} {is_unsafe} verdict={self.verdict()} {dispatch} />)
            }
            Pane::Findings => {
                let (run, function) = (
                    self.run_of(JobKind::Findings),
                    shown.functions.iter().position(|it| Some(&it.function) == view.function.as_ref()),
                );
                html! {
                    <ui::FindingsPane key={shown.text_count} results={run.map(|run| run.results.clone()).unwrap_or_default()}
                        is_finished={run.is_some_and(Run::is_finished)} chosen={function.map(|it| it as u32).zip(view.selection.clone())}
                        verdict={self.verdict()} {dispatch} />
                }
            }
            pane @ (Pane::Graph | Pane::Dominators) => html! {
                <ui::GraphPane
                    key={format!("{} {} {:?}", shown.text_count, pane.title(), view.function)}
                    shows_overlay={view.is_on(OVERLAY)}
                    label={if pane == Pane::Graph { "Control-flow graph" } else { "Dominator tree" }}
                    graph={shown.graph.clone()}
                    selected={shown.picked.as_ref().map(|picked| (picked.block.clone(), picked.line))}
                    stepping={view.step.map(|_| (shown.stepping.clone(), shown.listing.clone()))}
                    {dispatch}
                />
            },
        }
    }

    fn verdict(&self) -> Html {
        let (view, run) = (&self.view, self.run_of(JobKind::Judgement));
        let second = if self.shown.comparison.is_dump { Side::Source } else { Side::Other };
        let step = view.settings.switches.get(DIFF_RUN_STEP).and_then(|step| step.parse::<usize>().ok());
        html! {
            if let Some(judgement) = self.judgement() {
                <ui::VerdictView judgement={Rc::new(judgement.clone())} {step} {second}
                    limits={view.shows_pair().then(|| view.options(verifier()).settings)} dispatch={self.dispatch.clone()} />
            } else if run.is_some_and(|run| run.halt.is_none() && (run.results.judgement.is_some() || !run.is_finished())) {
                <p class="verdict faint" aria-busy="true">{"Verifying…"}</p>
            }
        }
    }

    /// With what its job has found.
    fn explanation(&self) -> Rc<Explanation> {
        let shown = &self.shown.explanation;
        let sections = match self.run_of(JobKind::Explanation).filter(|_| !shown.is_complete()) {
            Some(run) if run.is_finished() => run.results.sections.clone(),
            Some(Run { halt: Some(_), .. }) => vec![Section::Paragraph("The search was stopped.".into())],
            _ => return shown.clone(),
        };
        Rc::new(Explanation::clone(shown).completed(|| sections))
    }

    fn activity(&self) -> Html {
        let dispatch = &self.dispatch;
        let busy_for = |since| Some(js_sys::Date::now() - since).filter(|&time| time >= PATIENCE - 20.0);
        let is_lacking = |kind: &JobKind| match kind {
            JobKind::Explanation => !self.view.shows_pair() && !self.shown.explanation.is_complete(),
            JobKind::Exercise | JobKind::Judgement | JobKind::Findings => true,
            JobKind::Comparison | JobKind::Verdicts => self.view.shows_pair(),
        };
        let mut halted = self
            .shown
            .jobs
            .keys()
            .copied()
            .filter(is_lacking)
            .filter_map(|kind| self.run_of(kind)?.halt.as_ref());
        if let Some(halt) = self.sync.halt() {
            ui::halted("The analysis", halt, dispatch.reform(|_| Intent::Retry))
        } else if let Some(time) = self.sync.busy_since().and_then(busy_for) {
            ui::progress(self.analyst.stage(), time, dispatch)
        } else if let Some((run, time)) =
            self.jobs.under_way().and_then(|run| Some((run, busy_for(run.since)?)))
        {
            ui::job_progress(run, time, dispatch)
        } else if let Some(halt) = halted.next() {
            let what = if self.view.shows_pair() { "The comparison" } else { "The search" };
            ui::halted(what, halt, dispatch.reform(|_| Intent::Resume))
        } else {
            Html::default()
        }
    }

    fn function_text(&self) -> Option<Callback<Callback<String>>> {
        let (analyst, request) =
            (self.analyst.clone(), Request::Export(self.view.clone().into(), Export::Function, Vec::new()));
        let ask = move |then: Callback<String>| {
            analyst.ask(&request, move |reply| {
                if let Reply::Text(Ok(text)) = reply {
                    then.emit(text);
                }
            });
        };
        (self.shown.functions.len() > 1).then(|| ask.into())
    }
}
