//! A ranking of models, for the terminal and as Markdown.

use abatis_eval::leaderboard::Leaderboard;

use crate::template::render;

pub fn text(board: &Leaderboard) -> String {
    render("leaderboard.txt", board)
}

pub fn markdown(board: &Leaderboard) -> String {
    render("leaderboard.md", board)
}
