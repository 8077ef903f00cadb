scoreline_test_program(window-tests .)
target_link_libraries(window-tests PRIVATE Qt6::DBus scoreline_shell Qt6::Charts)
target_precompile_headers(window-tests PRIVATE
    <QApplication> <QLineEdit> <QPushButton> <QTest> <QTreeView> <coroutine> <tl/expected.hpp>)
add_dependencies(window-tests scoreline)
