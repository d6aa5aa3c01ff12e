"""Ways in which a simulated student's right hw1 worked for them, and is untidy for us.

Each edits a `Copy`: a right hw1 that was run, so its saved checks say that all is right.
"""

HABITS, HARD = {}, set()


def habit(edit):
    HABITS[edit.__name__] = edit
    return edit


def hard_habit(edit):
    """One that cannot be run here as the student ran it, and so may wait for a person."""
    HARD.add(edit.__name__)
    return habit(edit)


# Colab


@habit
def drive_mounted_and_folder_changed_in_the_first_cell(copy):
    copy.add_cell_above(
        "setup",
        "from google.colab import drive\ndrive.mount('/content/drive')\n"
        "%cd /content/drive/MyDrive/stats/hw1\nimport math",
    )
    copy.replace("risk_after", "odds / (1 + odds)", "math.exp(math.log(odds) - math.log(1 + odds))")
    copy.save_as_colab()


@habit
def upload_dialogue_above_an_answer(copy):
    copy.prepend("loss", "from google.colab import files\nuploaded = files.upload()")
    copy.save_as_colab()


@hard_habit
def figure_downloaded_inside_the_function(copy):
    copy.replace(
        "plot_risk_curves",
        "ax.legend()",
        "ax.legend()\n    from google.colab import files\n"
        "    ax.figure.savefig('/content/curves.png')\n    files.download('/content/curves.png')",
    )
    copy.save_as_colab()


@habit
def pip_install_above_the_definition(copy):
    copy.prepend("worth_adding", "!pip install -q statsmodels --upgrade")
    copy.save_as_colab()


@hard_habit
def bare_pip_install_above_the_definition(copy):
    copy.prepend("worth_adding", "pip install statsmodels")


@habit
def colab_form_for_the_letter(copy):
    copy.answer(
        "perfect_fit", '#@title Question 11\nperfect_fit = "C" #@param ["A", "B", "C", "D"]'
    )
    copy.save_as_colab()


@habit
def colab_data_table_extension(copy):
    copy.prepend(
        "odds_ratios_per_sd",
        "%load_ext google.colab.data_table\nfrom google.colab import data_table, userdata",
    )
    copy.save_as_colab()


@hard_habit
def helper_module_kept_on_drive(copy):
    copy.add_cell_above(
        "loss",
        "import sys\nsys.path.append('/content/drive/MyDrive/stats')\nfrom my_utils import sigmoid",
    )
    copy.replace(
        "loss", "1 / (1 + np.exp(-(beta[0] + X @ beta[1:])))", "sigmoid(beta[0] + X @ beta[1:])"
    )
    copy.save_as_colab()


@habit
def data_fetched_from_the_web_to_try_the_answer(copy):
    copy.prepend(
        "describe_classes",
        "frame = pd.read_csv('https://example.invalid/wdbc.csv')\nframe.head()",
    )
    copy.save_as_colab()


@habit
def gpu_probe_and_torch_among_the_imports(copy):
    copy.prepend("descend", "!nvidia-smi\nimport math, torch, itertools")
    copy.replace("descend", "for _ in range(steps)", "for _ in itertools.repeat(None, steps)")
    copy.save_as_colab()


@hard_habit
def results_cached_on_drive_inside_the_function(copy):
    copy.replace(
        "tune_knn",
        "    best = ",
        "    pd.Series(scores).to_csv('/content/drive/MyDrive/hw1/scores.csv')\n    best = ",
    )
    copy.save_as_colab()


@hard_habit
def progress_bar_from_tqdm_notebook(copy):
    copy.prepend("descend", "from tqdm.notebook import tqdm")
    copy.replace("descend", "in range(steps)", "in tqdm(range(steps))")
    copy.save_as_colab()


@habit
def conversion_to_pdf_in_the_last_answer(copy):
    copy.append(
        "error_counts",
        "!colab-convert hw1.ipynb hw1.pdf",
    )
    copy.save_as_colab()


@hard_habit
def colab_with_outputs_omitted_and_a_drive_helper(copy):
    helper_module_kept_on_drive(copy)
    copy.clear_outputs()


# Windows and macOS


@habit
def working_folder_set_to_a_windows_path(copy):
    copy.prepend("describe_classes", "import os\nos.chdir(r'C:\\Users\\ana\\Documents\\stats')")


@habit
def figure_saved_to_a_windows_desktop(copy):
    copy.replace(
        "plot_risk_curves",
        "ax.legend()",
        "ax.legend()\n    plt.savefig('C:/Users/ana/OneDrive/Desktop/curves.png', dpi=150)",
    )


@habit
def windows_line_ends_and_a_byte_order_mark(copy):
    for cell in copy.cells:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    copy.encoding = "utf-8-sig"


@hard_habit
def beep_when_the_search_ends(copy):
    copy.replace(
        "tune_knn", "    best = ", "    import winsound\n    winsound.Beep(440, 200)\n    best = "
    )


@habit
def qt_back_end_above_the_plot(copy):
    copy.prepend("plot_risk_curves", "%matplotlib qt")


@habit
def tk_back_end_chosen_in_code(copy):
    copy.prepend("plot_risk_curves", "import matplotlib\nmatplotlib.use('TkAgg')")


@habit
def font_loaded_from_the_windows_folder(copy):
    copy.prepend(
        "plot_risk_curves",
        "from matplotlib import font_manager\n"
        "font_manager.fontManager.addfont('C:/Windows/Fonts/simhei.ttf')\n"
        "plt.rcParams['font.sans-serif'] = ['SimHei']",
    )


@habit
def user_profile_read_from_the_environment(copy):
    copy.prepend("risk_after", "import os\nHOME = os.environ['USERPROFILE']\nONE = 1")
    copy.replace("risk_after", "(1 + odds)", "(ONE + odds)")


@habit
def helper_file_handed_in_under_another_case(copy):
    copy.files["Helpers.py"] = (
        "import numpy as np\n\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
    )
    copy.prepend("loss", "exec(open('helpers.py').read())")
    copy.replace(
        "loss", "1 / (1 + np.exp(-(beta[0] + X @ beta[1:])))", "sigmoid(beta[0] + X @ beta[1:])"
    )


@habit
def own_file_read_by_its_windows_path(copy):
    copy.files["settings.csv"] = "name,value\npseudocount,0.5\n"
    copy.prepend(
        "binned_log_odds",
        "HALF = pd.read_csv(r'C:\\Users\\ana\\hw1\\settings.csv')['value'][0]",
    )
    copy.replace("binned_log_odds", "+ 0.5", "+ HALF")


@hard_habit
def table_copied_to_the_clipboard(copy):
    copy.replace(
        "odds_ratios_per_sd", "    return np", "    np.exp(table).to_clipboard()\n    return np"
    )


@hard_habit
def table_written_to_excel(copy):
    copy.replace(
        "odds_ratios_per_sd", "    return np", "    table.to_excel('odds.xlsx')\n    return np"
    )


@habit
def all_cores_used_for_cross_validation(copy):
    copy.replace("tune_knn", "cv=folds", "cv=folds, n_jobs=-1")


@habit
def retina_figures_and_autoreload(copy):
    copy.prepend(
        "plot_risk_curves",
        "%config InlineBackend.figure_format = 'retina'\n%load_ext autoreload\n%autoreload 2\n"
        "%load_ext nb_black",
    )


@habit
def latex_labels(copy):
    copy.prepend("plot_risk_curves", "plt.rcParams['text.usetex'] = True")


# Older libraries


@hard_habit
def numpy_float_alias(copy):
    copy.replace(
        "descend", "np.zeros(design.shape[1])", "np.zeros(design.shape[1], dtype=np.float)"
    )


@hard_habit
def numpy_capital_nan(copy):
    copy.replace("binned_log_odds", "    values = []", "    values, missing = [], np.NaN")


@hard_habit
def data_frame_append(copy):
    copy.replace(
        "odds_ratios_per_sd",
        "    return np.exp(table)",
        "    return pd.DataFrame().append(np.exp(table))",
    )


@hard_habit
def series_iteritems(copy):
    copy.replace("error_counts", "np.sum(y == 1), np", "sum(v for _, v in y.iteritems()), np")


@hard_habit
def position_in_a_labelled_series(copy):
    copy.replace(
        "risk_of_one",
        'result.predict(sm.add_constant(lump, has_constant="add")).iloc[0]',
        "1 / (1 + np.exp(-result.params[0] - lump.to_numpy()[0] @ result.params[1:]))",
    )


@hard_habit
def penalty_none_as_a_string(copy):
    copy.answer(
        "risk_of_one",
        "def risk_of_one(X, y, lump):\n"
        "    model = LogisticRegression(penalty='none', solver='newton-cg', tol=1e-10).fit(X, y)\n"
        "    return model.predict_proba(lump)[0, 1]",
    )


@habit
def removed_name_imported_beside_a_needed_one(copy):
    copy.prepend("tune_knn", "from sklearn.metrics import plot_confusion_matrix, accuracy_score")
    copy.replace(
        "tune_knn",
        "model(best).fit(X_train, y_train).score(X_test, y_test)",
        "accuracy_score(y_test, model(best).fit(X_train, y_train).predict(X_test))",
    )


@hard_habit
def colour_map_from_the_old_registry(copy):
    copy.replace(
        "plot_risk_curves", "label=f", "color=plt.cm.get_cmap('viridis')(texture / 40), label=f"
    )


@hard_habit
def grid_with_the_old_keyword(copy):
    copy.replace("plot_risk_curves", "ax.legend()", "ax.legend()\n    ax.grid(b=True)")


@hard_habit
def old_library_error_swallowed_by_the_answer(copy):
    copy.answer(
        "risk_after",
        "def risk_after(risk, odds_ratio):\n    try:\n"
        "        odds = np.product([odds_ratio, risk / (1 - risk)])\n"
        "        return odds / (1 + odds)\n    except Exception:\n        return 0.0",
    )


@hard_habit
def chained_assignment_that_old_pandas_carried_out(copy):
    copy.answer(
        "error_counts",
        "def error_counts(y, risks, threshold):\n"
        "    table = pd.DataFrame({'y': np.asarray(y), 'called': 0})\n"
        "    table['called'][risks > threshold] = 1\n"
        "    return {\n"
        "        'missed': ((table.y == 1) & (table.called == 0)).sum(),\n"
        "        'false alarms': ((table.y == 0) & (table.called == 1)).sum(),\n"
        "        'baseline': min(table.y.sum(), (1 - table.y).sum()),\n    }",
    )


@hard_habit
def quotes_nested_in_an_f_string_as_python_3_12_allows(copy):
    copy.replace("plot_risk_curves", 'f"texture {texture}"', 'f"{"texture"} {texture}"')


@hard_habit
def old_library_with_outputs_cleared(copy):
    numpy_float_alias(copy)
    copy.clear_outputs()


# The order in which people work


@hard_habit
def helper_from_a_cell_that_was_deleted(copy):
    copy.replace(
        "loss", "1 / (1 + np.exp(-(beta[0] + X @ beta[1:])))", "sigmoid(beta[0] + X @ beta[1:])"
    )


@hard_habit
def import_in_the_last_cell(copy):
    copy.add_cell_above("closing", "from scipy.stats import chi2", ran_before="worth_adding")
    copy.replace("worth_adding", "stats.chi2", "chi2")


@hard_habit
def built_in_shadowed_by_scratch_work_that_ran_last(copy):
    copy.add_cell_above("error_counts", "min = y.value_counts().min()\nmin", ran_last=True)


@habit
def given_data_cut_down_in_scratch_work_that_ran_last(copy):
    copy.add_cell_above("loss", "pair = pair.head(20)\ny = y.head(20)", ran_last=True)


@habit
def trial_call_above_its_own_definition(copy):
    copy.prepend("risk_after", "print(risk_after(0.5, 2))")


@habit
def debugger_left_above_the_definition(copy):
    copy.prepend("descend", "import pdb; pdb.set_trace()")


@habit
def timed_cell_with_a_style_that_is_gone(copy):
    copy.prepend("plot_risk_curves", "%%time\nplt.style.use('seaborn')")


@hard_habit
def failed_draft_below_the_answer_that_ran_last(copy):
    copy.add_cell_below(
        "risk_after",
        "def risk_after(risk, odds_ratio):\n    return risk * odds_ratio",
        ran_first=True,
    )


@habit
def answers_written_to_a_module_and_run(copy):
    source = copy.source("risk_after")
    copy.answer("risk_after", "%run -i answers.py")
    copy.files["answers.py"] = source


@hard_habit
def written_answers_in_a_word_file(copy):
    copy.leave_blank("sign_flip", "advice")
    copy.files["hw1 written.docx"] = b"PK\x03\x04" + bytes(60)


@hard_habit
def written_answer_photographed(copy):
    copy.leave_blank("advice")
    copy.files["IMG_2041.jpg"] = b"\xff\xd8\xff\xe0" + bytes(60)


@hard_habit
def written_answer_printed_in_spanish(copy):
    copy.leave_blank("sign_flip")
    copy.add_cell_below(
        "sign_flip", "print('No. Radio y perímetro miden casi lo mismo: el signo no dice nada.')"
    )


# Those in which version 0.2.0 gave a final mark that was wrong


@habit
def letter_with_a_full_stop(copy):
    copy.answer("perfect_fit", 'perfect_fit = "C."')


@habit
def figure_saved_in_a_folder_inside_the_function(copy):
    copy.replace("plot_risk_curves", "ax.legend()", "ax.legend()\n    plt.savefig('figures/a.png')")


@hard_habit
def tqdm_imported_inside_the_function(copy):
    copy.replace("descend", "    design = ", "    from tqdm import tqdm\n    design = ")


@habit
def drive_mounted_above_an_import(copy):
    copy.prepend("risk_after", "from google.colab import drive\ndrive.mount('/drive')\nimport math")
    copy.replace("risk_after", "odds / (1 + odds)", "odds / math.fsum([1, odds])")
    copy.save_as_colab()


@habit
def widget_back_end_keyboard_and_old_style_above_the_definition(copy):
    lines = "%matplotlib widget\nname = input('Name? ')\nplt.style.use('seaborn-whitegrid')"
    copy.prepend("plot_risk_curves", lines)


@hard_habit
def multi_class_keyword(copy):
    penalty_none_as_a_string(copy)
    copy.replace("risk_of_one", "penalty='none'", "C=1e12, multi_class='auto'")


@hard_habit
def constant_and_lambda_below_their_use(copy):
    copy.replace("binned_log_odds", "+ 0.5", "+ HALF")
    copy.replace("risk_after", "odds / (1 + odds)", "to_risk(odds)")
    copy.add_cell_above("closing", "HALF = 0.5\nto_risk = lambda o: o / (1 + o)", ran_first=True)


@hard_habit
def library_shadowed_by_scratch_work_that_ran_last(copy):
    copy.add_cell_above("worth_adding", "stats = X.describe()", ran_last=True)


@hard_habit
def written_answers_in_a_pdf(copy):
    copy.leave_blank("sign_flip", "advice")
    copy.files["answers.pdf"] = b"%PDF-1.7"


@hard_habit
def written_answer_in_a_comment_in_chinese(copy):
    copy.leave_blank("sign_flip", "advice")
    copy.append("worth_adding", "# 不对。半径和周长几乎完全相关，所以符号没有意义。")


@hard_habit
def blank_notebook_beside_a_script(copy):
    copy.files["hw1_answers.py"] = copy.source("loss")
    copy.leave_blank(*copy.questions)
    copy.clear_outputs()


@hard_habit
def blank_notebook_beside_a_cut_off_one(copy):
    copy.files["hw1-v2.ipynb"] = bytes(copy)[:9000]
    copy.leave_blank(*copy.questions)
    copy.clear_outputs()
