//! A page or a question that lies over the screen, and holds the keyboard until it is closed.

use liars_dice_view::page::label;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::icon_button;

#[derive(PartialEq, Properties)]
pub struct SheetProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: &'static str,
    pub on_close: Callback<()>,
    pub children: Html,
}

/// The focus starts on the button that closes it, so that a second Enter does no harm.
#[component]
pub fn Sheet(props: &SheetProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        crate::device::catch_back();
        let dialog = node.cast::<HtmlDialogElement>();
        let _ = dialog.as_ref().map(HtmlDialogElement::show_modal);
    });
    // Closing the element, rather than removing it, gives the focus back to where it was.
    let dialog = node.clone();
    let close = Callback::from(move |_| dialog.cast().iter().for_each(HtmlDialogElement::close));
    html! {
        <dialog
            ref={node}
            class={props.class}
            aria-label={&props.title}
            onclose={props.on_close.reform(drop)}
        >
            <header><h2>{ &props.title }</h2>{ icon_button("close", label::close(), close) }</header>
            <div class="contents">{ props.children.clone() }</div>
        </dialog>
    }
}
