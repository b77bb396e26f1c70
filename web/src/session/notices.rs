use yew::prelude::*;

use super::{SessionProps, use_session};

#[function_component]
pub fn Notices(SessionProps { session }: &SessionProps) -> Html {
    use_session(session);
    let notices = session.0.state.borrow().notices.clone();
    let notice = |message: String| {
        let (session, dismissed) = (session.clone(), message.clone());
        let dismiss = move |_| {
            session.0.state.borrow_mut().notices.retain(|other| *other != dismissed);
            session.redraw();
        };
        html! {
            <div class="session-notice" role="alert">
                <span>{message}</span>
                <button type="button" aria-label="Dismiss" onclick={dismiss}>{"×"}</button>
            </div>
        }
    };
    notices.into_iter().map(notice).collect()
}
