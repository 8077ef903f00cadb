scoreline_sources(ui_sources .)
add_library(scoreline_ui STATIC ${ui_sources})
target_link_libraries(scoreline_ui PUBLIC scoreline_models Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
target_precompile_headers(scoreline_ui PRIVATE
    <QApplication> <QBoxLayout> <QDateTime> <QDialog> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPushButton>
    <QTimer> <QTreeView> <QtEvents> <coroutine> <tl/expected.hpp>)
scoreline_source_target(scoreline_ui scoreline_ui)
scoreline_embed(scoreline_ui ui_files resources/icons/*.svg resources/themes/*.qss)
scoreline_embed(scoreline_ui manual docs/*.md docs/images/*.png)
qt_add_resources(scoreline_ui readme PREFIX / BASE ${PROJECT_SOURCE_DIR}
    FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md)
