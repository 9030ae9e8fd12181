module Scene.Swarm exposing (Model, Msg, changesCount, init, subscriptions, update, view)

{-| Dots that circle the middle and keep out of each other's way.
-}

import Browser.Events
import Dict exposing (Dict)
import Html exposing (Html, button, div, span, text)
import Html.Attributes exposing (class, id, style)
import Html.Events exposing (onClick)
import Words


type alias Dot =
    { x : Float, y : Float }


type alias Model =
    { running : Bool, dots : List Dot }


type Msg
    = Tick
    | Toggled
    | Added Int


{-| How far a dot feels the others. The field is 100 across.
-}
reach : Float
reach =
    4


init : Model
init =
    { running = False, dots = scatter 300 }


scatter : Int -> List Dot
scatter count =
    let
        coordinate : Int -> Float
        coordinate seed =
            10 + toFloat (modBy 8000 (Words.scramble seed)) / 100
    in
    List.map (\n -> Dot (coordinate n) (coordinate (n + 5000))) (List.range 1 count)


subscriptions : Model -> Sub Msg
subscriptions model =
    if model.running then
        Browser.Events.onAnimationFrameDelta (always Tick)

    else
        Sub.none


update : Bool -> Msg -> Model -> Model
update fixed msg model =
    case msg of
        Tick ->
            { model | dots = List.foldl (\_ dots -> step fixed dots) model.dots (List.range 1 4) }

        Toggled ->
            { model | running = not model.running }

        Added count ->
            { model | dots = scatter (clamp 100 1000 (List.length model.dots + count)) }


changesCount : Msg -> Bool
changesCount msg =
    msg /= Tick && msg /= Toggled


step : Bool -> List Dot -> List Dot
step fixed dots =
    List.map2 move dots (neighbours fixed dots)


neighbours : Bool -> List Dot -> List (List Dot)
neighbours fixed dots =
    let
        within : List Dot -> Dot -> List Dot
        within candidates dot =
            List.map (\other -> ( sqrt ((other.x - dot.x) ^ 2 + (other.y - dot.y) ^ 2), other )) candidates
                |> List.filter (\( distance, _ ) -> distance > 0 && distance < reach)
                |> List.map Tuple.second
    in
    if fixed then
        let
            grid : Dict Int (List Dot)
            grid =
                List.foldl (\dot -> Dict.update (cell dot) (\others -> Just (dot :: Maybe.withDefault [] others))) Dict.empty dots

            around : Dot -> List Dot
            around dot =
                [ -101, -100, -99, -1, 0, 1, 99, 100, 101 ]
                    |> List.concatMap (\offset -> Maybe.withDefault [] (Dict.get (cell dot + offset) grid))
        in
        List.map (\dot -> within (around dot) dot) dots

    else
        List.map (within dots) dots


cell : Dot -> Int
cell dot =
    floor (dot.x / reach) * 100 + floor (dot.y / reach)


move : Dot -> List Dot -> Dot
move dot near =
    let
        ( dx, dy ) =
            ( dot.x - 50, dot.y - 50 )

        spin : Float
        spin =
            0.1 / (8 + sqrt (dx * dx + dy * dy))

        away : (Dot -> Float) -> Float
        away axis =
            0.02 * List.sum (List.map (\other -> axis dot - axis other) near)
    in
    { x = dot.x - dy * spin - dx * 0.0004 + away .x, y = dot.y + dx * spin - dy * 0.0004 + away .y }


view : Model -> Html Msg
view model =
    div []
        [ div [ class "controls" ]
            [ button [ id "run", class "primary", onClick Toggled ]
                [ text
                    (if model.running then
                        "Stop"

                     else
                        "Start"
                    )
                ]
            , button [ id "more", onClick (Added 100) ] [ text "More dots" ]
            , button [ onClick (Added -100) ] [ text "Fewer" ]
            , span [ class "count" ] [ text (String.fromInt (List.length model.dots) ++ " dots") ]
            ]
        , div [ class "field" ] (List.map viewDot model.dots)
        ]


viewDot : Dot -> Html msg
viewDot dot =
    let
        percent : Float -> String
        percent value =
            String.fromFloat (toFloat (round (value * 10)) / 10) ++ "%"
    in
    div [ style "left" (percent dot.x), style "top" (percent dot.y) ] []
