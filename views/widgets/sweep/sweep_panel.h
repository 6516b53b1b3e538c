#pragma once

#include "controller.h"
#include "controls.h"
#include "sweep_table.h"

#include <QPointer>

namespace qs {

class Sweep;
class SweepForm;
class SweepView;

/// Runs the sweep that its form asks for, and shows the answer above the plots.
class SweepPanel final : public Card
{
    Q_OBJECT

public:
    explicit SweepPanel(Controller &controller);

    /// It has no points until a sweep has run.
    const SweepTable &table() const;

signals:
    /// The run of a point has been opened.
    void pointOpened();

protected:
    void showEvent(QShowEvent * /*event*/) override { refresh(); }

private:
    /// The run on screen, if no scenario describes its server, so that it must be imported first.
    const Source *runToImport() const;
    void sweep();
    void openPoint(std::size_t point);
    void forgetResults();
    void refresh();
    /// Empty while the result holds.
    QString whyOutdated() const;

    Controller &m_controller;
    SweepForm *m_form;
    WrappedLabel *m_alert;
    WrappedLabel *m_verdict;
    WrappedLabel *m_basis;
    SweepView *m_view;

    // The result, and what it was made from.
    std::shared_ptr<const Sweep> m_sweep;
    Scenario m_formSuited; ///< What the form offered values for, when the sweep ran.
    QStringList m_entries;
    bool m_isOfImportedRun = false;
    QPointer<const Source> m_importedRun;
    Position m_importedEvents = 0;

    QString m_problem;
    bool m_isOpeningPoint = false;
};

} // namespace qs
