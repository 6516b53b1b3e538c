#pragma once

#include "job_scale.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;
class QVBoxLayout;

namespace qs {

class SettingsFolds;
class SliderRow;

/// The client, the jobs and the server: of each the common settings, and the rest folded away.
class MainSettings final : public QWidget
{
    Q_OBJECT

public:
    explicit MainSettings(Controller &controller);

    void refresh();
    /// Otherwise it has only the limit, the number of jobs, the delay and the errors.
    void setShowsAll(bool all);
    QWidget *limitRow() const { return m_limitRow; }
    /// Whether the field has a control here.
    static bool shows(const FieldInfo &field);
    /// Whether that control can give it any value, so that it needs no other.
    static bool setsExactly(const FieldInfo &field);

private:
    void buildClient(QVBoxLayout &column);
    void buildJobs(QVBoxLayout &column);
    void buildServer(QVBoxLayout &column);
    SliderRow *addFleetSlider(QVBoxLayout &column, FieldHandle<Scenario, int> field,
                              std::vector<double> stops);
    void setLimit(int limit);
    int limit() const;
    const JobGroup &firstGroup() const;
    Distribution delay() const;

    Controller &m_controller;
    JobScale m_allDelays{m_controller, JobScale::Of::Delays};
    JobScale m_allSizes{m_controller, JobScale::Of::Sizes};
    std::vector<SettingsFolds *> m_folds;
    std::vector<QWidget *> m_gaps; ///< Under each section, while its folds are hidden.
    bool m_showsAll = true;
    QWidget *m_serverSection = nullptr;
    QWidget *m_limitRow = nullptr;
    QWidget *m_strategyRow = nullptr;
    QLabel *m_limitMark = nullptr;
    QLabel *m_strategyMark = nullptr;
    QLabel *m_whichGroup = nullptr;
    QCheckBox *m_unlimited = nullptr;
    QSpinBox *m_limit = nullptr;
    QComboBox *m_strategy = nullptr;
    SliderRow *m_clients = nullptr;
    SliderRow *m_servers = nullptr;
    SliderRow *m_count = nullptr;
    SliderRow *m_size = nullptr;
    SliderRow *m_delay = nullptr;
    SliderRow *m_errors = nullptr;
    SliderRow *m_capacity = nullptr;
};

} // namespace qs
