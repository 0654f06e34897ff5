package check

import (
	"errors"
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
	"k8s.io/utils/lru"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// costLimit is that of one CEL rule in a Kubernetes CRD.
const costLimit = 1_000_000

var baseEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable("sequence", cel.StringType), cel.Variable("step", cel.StringType), cel.Variable("app", cel.StringType),
		cel.Variable("destinationNamespace", cel.StringType), cel.Variable("revision", cel.StringType),
		cel.Variable("revisions", cel.ListType(cel.StringType)),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings(),
	)
})

// compiled spares a step of a thousand Applications compiling its expressions for each.
var compiled = lru.New(256)

// compile returns nil for an empty expression. subject is the variable that is judged.
func compile(subject, field, source string) (cel.Program, error) {
	key := [2]string{subject, source}
	if cached, ok := compiled.Get(key); ok || source == "" {
		program, _ := cached.(cel.Program)
		return program, nil
	}
	env, err := baseEnvironment()
	if err == nil {
		env, err = env.Extend(cel.Variable(subject, cel.MapType(cel.StringType, cel.DynType)))
	}
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(source)
	if err := issues.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", field, err)
	}
	if result := ast.OutputType(); !result.IsExactType(cel.BoolType) && !result.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("%s must be true or false, not a %s", field, result)
	}
	program, err := env.Program(ast, cel.CostLimit(costLimit))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", field, err)
	}
	compiled.Add(key, program)
	return program, nil
}

// Criteria are a check's compiled expressions. Either may be nil.
type Criteria struct {
	subject          string
	success, failure cel.Program
	variables        Variables
}

// Criteria compiles the job's expressions.
func (j Job) Criteria() (Criteria, error) {
	if resource := j.Check.Resource; resource != nil {
		return newCriteria("object", resource.Criteria, j.Variables)
	}
	return newCriteria("response", j.Check.HTTP.Criteria, j.Variables)
}

func newCriteria(subject string, source v1alpha1.Criteria, variables Variables) (Criteria, error) {
	success, successErr := compile(subject, "successWhen", source.SuccessWhen)
	failure, failureErr := compile(subject, "failureWhen", source.FailureWhen)
	return Criteria{subject, success, failure, variables}, errors.Join(successErr, failureErr)
}

// judge applies the expressions to a value. For one that is not given, byDefault counts.
func (c Criteria) judge(value map[string]any, byDefault Result) Result {
	input := c.variables.forCEL()
	input[c.subject] = value
	failed, failureErr := holds(c.failure, input)
	passed, successErr := holds(c.success, input)

	var tooCostly interpreter.EvalCancelledError
	switch {
	case errors.As(errors.Join(failureErr, successErr), &tooCostly):
		return Broken("an expression went over the cost limit of %d", costLimit)
	case failed:
		return failure("failureWhen holds; %s", byDefault.Message)
	case c.failure == nil && byDefault.Verdict == v1alpha1.PhaseFailed:
		return byDefault
	case passed:
		return Result{Verdict: v1alpha1.PhaseSucceeded, Message: byDefault.Message}
	case c.success == nil && failureErr != nil:
		// It is the user's only criterion, so the default must not pass what it could not look at.
		return Undecided("failureWhen cannot be evaluated (%v); %s", failureErr, byDefault.Message)
	case c.success == nil && byDefault.Verdict == v1alpha1.PhaseSucceeded:
		return byDefault
	case successErr != nil:
		// Most often a field that is not there yet.
		return Undecided("successWhen cannot be evaluated (%v); %s", successErr, byDefault.Message)
	case c.success != nil:
		return Undecided("successWhen does not hold; %s", byDefault.Message)
	default:
		return Undecided("%s", byDefault.Message)
	}
}

func holds(program cel.Program, input map[string]any) (bool, error) {
	if program == nil {
		return false, nil
	}
	value, _, err := program.Eval(input)
	if err != nil {
		return false, err
	}
	truth, ok := value.Value().(bool)
	if !ok {
		return false, fmt.Errorf("it gives a %s, not true or false", value.Type().TypeName())
	}
	return truth, nil
}
