#pragma once

class QWidget;

namespace scoreline {

void showAbout(QWidget* parent);

} // namespace scoreline
