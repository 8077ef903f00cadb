#pragma once

class QWidget;

namespace scoreline::shell {

void showAbout(QWidget* parent);

} // namespace scoreline::shell
