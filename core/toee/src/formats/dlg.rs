//! Dialogs, such as `dlg/00010guard.dlg`.

use crate::flow::dialog_flow;
use crate::generate::{generate_conversation, generate_dialog};
use crate::model::dialog::Dialog;
use crate::tables::dialog::DIALOG_LINES;
use crate::tables::format_names;
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::Start;
use opproof_base::{Dice, Format, Info, Options, Result, Setting};

pub(crate) struct Dlg;

impl Format for Dlg {
    type Value<'a> = Dialog;

    fn info() -> Info {
        let mut info = Info::new(format_names::DIALOG, "Temple of Elemental Evil dialog", "dlg");
        info.patterns = &["*.dlg"];
        info.tables = vec![&DIALOG_LINES];
        info.has_text = true;
        info.is_edited_as_text = true;
        info.options = &[];
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Dialog> {
        Ok(Dialog::read(bytes))
    }

    fn encode(dialog: &Dialog, out: &mut Vec<u8>) {
        dialog.write(out);
    }

    fn show(dialog: &Dialog, out: &mut Lister<'_>) {
        dialog.show(out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        Dialog::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a> {
        let dialog = generate_dialog(dice);
        setting.scenario = generate_conversation(dice);
        dialog
    }

    fn flow(dialog: &Dialog, start: &Start<'_>) -> Result<Flow> {
        let code_page = start.options.code_page.unwrap_or_default();
        Ok(dialog_flow(&dialog.load(), "dialog", 1, code_page))
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let words = ["{}", "}{", "{1}", "{-7}", "{#", "//", "\r\n", "B:", "R:", "@pcname@", ";"];
        words.map(Into::into).into()
    }
}
