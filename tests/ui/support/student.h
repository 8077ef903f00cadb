#pragma once

#include "tests/ui/support/window_driver.h"

namespace scoreline {

/// Works through labs in the real window, with the console, the views' buttons and the panel.
class Student : public WindowDriver {
public:
    [[nodiscard]] LabGuide& guide() const { return window().findChild<panels::LabPanel*>()->guide(); }
    [[nodiscard]] LabStepper& stepper() const { return guide().stepper(); }
    [[nodiscard]] QString verdict() const { return text("labVerdict"); }
    [[nodiscard]] QString transcript();

    /// For as long as a replay or the test of a program may take.
    [[nodiscard]] bool waitUntilIdle() const;
    /// Types one line in the console, and waits for its reply.
    void send(const QString& line);
    void answer(const QString& text);
    void enqueue(const QString& delay, const QString& id = {});
    void dragNowTo(double score);
    /// Of the script or the program of this step. `change` is `OLD=>NEW`, or empty for the solution.
    void testOwnCode(const QString& change = {});
    /// Does what the step's text asks for, and never presses Run.
    void doStep();
    /// Also presses Next after each.
    void doSteps(qsizetype count);

private:
    /// False if the step is done in the console.
    bool useTheView(const QString& title);
};

} // namespace scoreline
