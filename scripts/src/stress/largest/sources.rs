//! Lists the largest inputs that a problem's helpers can give, and makes their texts.

use crate::files::CacheFile;
use crate::helper::Helper;
use crate::helper::collection::{FixedContent, FixedInput};
use crate::report;
use crate::stress::backwards::{BackwardsValidator, MadeInput};
use crate::stress::cache;
use crate::stress::plan::StressPlan;
use crate::stress::programs::{self, Programs};
use crate::stress::recipe::{InputRecipe, Randomness, Scale};
use crate::stress::search::{InputOrigin, Search};
use crate::stress::shape::Shape;
use crate::stress::trial::{Legality, TrialRunner};
use crate::testing::parallel::joined;
use crate::text;
use anyhow::{Context, Result, bail};

pub enum LargeInput<'a> {
    Validator(MadeInput),
    Generator(Shape, InputRecipe),
    Collection(&'a FixedInput),
}

pub struct Sources<'a> {
    programs: &'a Programs<'a>,
    validator: Option<Helper>,
    backwards: Option<Helper>,
    pub inputs: Vec<LargeInput<'a>>,
}

impl<'a> Sources<'a> {
    pub fn find(
        search: &'a Search,
        plan: &'a StressPlan,
        runner: &mut TrialRunner,
    ) -> Result<Self> {
        let programs = search.trials.programs;
        let mut sources =
            Sources { programs, validator: None, backwards: None, inputs: Vec::new() };
        if search.has_scaled_generator() {
            sources.add_generated(runner)?;
        }
        if let Some(file) = plan.validator.as_ref().filter(|file| file.can_run_backwards()) {
            let (forwards, backwards) = std::thread::scope(|scope| {
                let backwards = scope.spawn(|| programs.helpers.build_backwards(file));
                (programs.build_optional(file), joined(backwards))
            });
            sources.validator = forwards?;
            sources.backwards = backwards.ok();
            let mut made = Vec::new();
            if let Some(validator) = sources.backwards_validator() {
                made = validator.largest_inputs(runner)?;
            }
            if made.is_empty() && sources.validator.is_some() {
                report::say(&format!(
                    "  {file} cannot run backwards, so it gives no largest inputs"
                ));
            }
            sources.inputs.extend(made.into_iter().map(LargeInput::Validator));
        } else if let Some(file) = &plan.validator
            && plan.may_have_largest_inputs()
        {
            sources.validator = programs.build_optional(file)?;
        }
        // These come last, because only the others can show how the time grows.
        sources.inputs.extend(plan.largest_inputs.iter().map(LargeInput::Collection));
        Ok(sources)
    }

    /// The seeds are always the same, so that the cache can keep the inputs and their answers.
    fn add_generated(&mut self, runner: &mut TrialRunner) -> Result<()> {
        let recipe_of = |shape: usize, scale| InputRecipe {
            generator: 0,
            randomness: Randomness::Seed(shape as u64),
            scale,
        };
        // A generator that does not draw from `Random` knows nothing of the largest size.
        let highest = self.generated(&recipe_of(1, Scale::LARGEST), runner);
        if highest.ok() == Some(runner.generate(&recipe_of(1, Scale(0)))?) {
            return Ok(());
        }
        for (index, shape) in Shape::ALL.into_iter().enumerate() {
            self.inputs.push(LargeInput::Generator(shape, recipe_of(index, Scale::LARGEST)));
        }
        Ok(())
    }

    fn generated(&self, recipe: &InputRecipe, runner: &mut TrialRunner) -> Result<String> {
        let key = (self.programs.generators[recipe.generator].identity(), recipe);
        cache::text(self.programs.cache_dir(), key, || runner.generate(recipe))
    }

    fn backwards_validator(&self) -> Option<BackwardsValidator<'_>> {
        Some(BackwardsValidator {
            forwards: self.validator.as_ref()?,
            backwards: self.backwards.as_ref()?,
            cache_dir: self.programs.cache_dir(),
        })
    }

    /// Returns `None` if the input cannot be had, or if the validator does not accept it.
    pub fn text(&self, input: &LargeInput, runner: &mut TrialRunner) -> Result<Option<String>> {
        match input {
            LargeInput::Validator(made) => {
                self.backwards_validator().map(|validator| validator.text_of(made)).transpose()
            }
            LargeInput::Generator(Shape::Random, recipe) => {
                let text = self.generated(recipe, runner)?;
                Ok(Some(self.validated(text, runner).with_context(|| self.name(input))?))
            }
            // A generator may rely on its values being random, and fail in another shape.
            LargeInput::Generator(_, recipe) => {
                let text = self.generated(recipe, runner);
                Ok(text.and_then(|text| self.validated(text, runner)).ok())
            }
            // The user cannot be asked to mend the collection.
            LargeInput::Collection(fixed) => {
                let text = self.text_of_fixed(fixed, runner);
                let text = text.and_then(|text| self.validated(text, runner));
                Ok(text
                    .with_context(|| self.name(input))
                    .inspect_err(programs::warn_of_skipped)
                    .ok())
            }
        }
    }

    /// Makes the same shape with every size halved that many times, where the source can do that.
    pub fn halved(
        &self,
        input: &LargeInput,
        halvings: u32,
        runner: &mut TrialRunner,
    ) -> Result<Option<String>> {
        match (input, self.backwards_validator()) {
            (LargeInput::Validator(made), Some(validator)) => {
                validator.halved(made, halvings, runner)
            }
            (LargeInput::Generator(_, recipe), _) => {
                let recipe =
                    InputRecipe { scale: Scale(Scale::LARGEST.0 + halvings), ..recipe.clone() };
                Ok(runner.generate(&recipe).and_then(|text| self.validated(text, runner)).ok())
            }
            _ => Ok(None),
        }
    }

    /// A validator takes seconds for the largest inputs, so the cache remembers what it has accepted.
    fn validated(&self, text: String, runner: &mut TrialRunner) -> Result<String> {
        let Some(validator) = &self.validator else { return Ok(text) };
        let dir = cache::dir(self.programs.cache_dir());
        let entry = CacheFile::new(&dir, ("legal", validator.identity(), &text));
        if entry.read_json() != Some(true) {
            if let Legality::Illegal { complaint } = runner.validate_leniently(validator, &text)? {
                bail!("it is not legal: {complaint}");
            }
            entry.write_json(&true);
        }
        Ok(text)
    }

    /// These programs are often slow ones in Python, so the cache keeps what they print.
    fn text_of_fixed(&self, fixed: &FixedInput, runner: &mut TrialRunner) -> Result<String> {
        let program = match &fixed.content {
            FixedContent::File(path) => return text::read(path),
            FixedContent::Program(file) => self.programs.helpers.build(file)?,
        };
        let print = || runner.print_input(&program, Vec::new());
        cache::text(self.programs.cache_dir(), program.identity(), print)
    }

    pub fn name(&self, input: &LargeInput) -> String {
        match input {
            LargeInput::Validator(made) => format!("the validator's {} input", made.shape),
            LargeInput::Generator(shape, _) => format!("the generator's {shape} input"),
            LargeInput::Collection(fixed) => fixed.shown_path.clone(),
        }
    }

    pub fn origin(&self, input: &LargeInput) -> InputOrigin {
        match input {
            LargeInput::Generator(_, recipe) => InputOrigin::Generator(recipe.clone()),
            LargeInput::Collection(fixed) => InputOrigin::of_fixed(fixed),
            LargeInput::Validator(_) => InputOrigin::Input(self.name(input)),
        }
    }
}
