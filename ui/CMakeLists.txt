scoreline_precompile(widget_headers LIBRARIES Qt6::Widgets scoreline_workspace HEADERS
    <QApplication> <QBoxLayout> <QCheckBox> <QComboBox> <QDateTime> <QDialog> <QJsonObject> <QLabel> <QLineEdit> <QMenu>
    <QPainter> <QPushButton> <QTimer> <QTreeView> <QtEvents> <coroutine> <ranges> <stop_token>
    <models/workspace/connection_source.h> <models/workspace/workspace.h>)
set(SCORELINE_PRECOMPILED widget_headers)

scoreline_group(kit USES workspace LIBRARIES Qt6::Charts Qt6::Svg)
target_link_libraries(scoreline_kit PUBLIC Qt6::Widgets)
scoreline_embed(scoreline_kit ui_files resources/icons/*.svg resources/themes/*.qss)

scoreline_group(views USES kit)
scoreline_group(panels USES kit)

scoreline_group(shell USES views panels LIBRARIES Qt6::DBus Qt6::GuiPrivate)
scoreline_embed(scoreline_shell manual docs/*.md docs/images/*.png)
qt_add_resources(scoreline_shell readme PREFIX / BASE ${PROJECT_SOURCE_DIR}
    FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md)

scoreline_optimise_lightly(scoreline_views scoreline_panels scoreline_shell)
